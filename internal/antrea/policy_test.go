package antrea_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

func TestPoliciesAreComparedByMeaning(t *testing.T) {
	rule := func(fields string) string { return `{"ingress":[{` + fields + `}]}` }
	for name, c := range map[string]struct {
		imported, local string
		same            bool
	}{
		"another order of fields":  {`{"tier":"a","priority":1}`, `{"priority":1.0,"tier":"a"}`, true},
		"a name that is filled in": {rule(`"name":""`), rule(`"name":"ingress-drop-1"`), true},
		"the default of logging":   {rule(`"enableLogging":false`), rule(``), true},
		"the default protocol":     {rule(`"ports":[{"port":1,"protocol":"TCP"}]`), rule(`"ports":[{"port":1}]`), true},
		"empty lists":              {`{"egress":[],"appliedTo":null}`, `{}`, true},
		"no labels to match":       {rule(`"from":[{"podSelector":{"matchLabels":{}}}]`), rule(`"from":[{"podSelector":{}}]`), true},

		"another name":               {rule(`"name":"a"`), rule(`"name":"b"`), false},
		"a name that is removed":     {rule(`"name":"a"`), rule(``), false},
		"logging":                    {rule(``), rule(`"enableLogging":true`), false},
		"another protocol":           {rule(`"ports":[{"port":1}]`), rule(`"ports":[{"port":1,"protocol":"UDP"}]`), false},
		"a selector of all":          {rule(`"from":[{"namespaceSelector":{},"podSelector":{}}]`), rule(`"from":[{"podSelector":{}}]`), false},
		"a label with no value":      {rule(`"from":[{"podSelector":{"matchLabels":{"a":""}}}]`), rule(`"from":[{"podSelector":{}}]`), false},
		"an added peer":              {rule(`"from":[{"group":"a"}]`), rule(`"from":[{"group":"a"},{"group":"b"}]`), false},
		"swapped rules":              {`{"egress":[{"action":"Drop"},{"action":"Allow"}]}`, `{"egress":[{"action":"Allow"},{"action":"Drop"}]}`, false},
		"the other direction":        {`{"egress":[{"action":"Drop"}]}`, `{"ingress":[{"action":"Drop"}]}`, false},
		"a field of a later release": {`{"novelty":1}`, `{"novelty":2}`, false},
		"a spec of another shape":    {`{}`, `[]`, false},
	} {
		t.Run(name, func(t *testing.T) {
			imported := decode(t, antrea.Imports(nil, ""), `{"spec":{"kind":"AntreaClusterNetworkPolicy","clusternetworkpolicy":`+c.imported+`}}`)
			local := decode(t, antrea.ACNPs(nil), `{"metadata":{"annotations":{"multicluster.antrea.io/imported-acnp":"true"}},"spec":`+c.local+`}`)
			assert.Equal(t, c.same, imported.Content.Policy.Accepts(antrea.PolicyShape{Digest: local.Digest, RuleNames: local.RuleNames()}))
		})
	}
}

func TestContentOfAnotherShapeDoesNotSpoilAList(t *testing.T) {
	for _, spec := range []string{`"kind":"Endpoints","endpoints":{"subsets":7}`, `"kind":"ServiceImport","serviceImport":{"spec":{"ports":"all"}}`, `"kind":"ClusterInfo","clusterinfo":[]`} {
		raw := `{"spec":{` + spec + `}}`
		assert.Nil(t, decode(t, antrea.Imports(nil, ""), raw).Content)
		assert.Nil(t, decode(t, antrea.Exports(nil, ""), raw).Serving)
	}
}
