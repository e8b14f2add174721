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
		"no labels to match": {
			imported: rule(`"from":[{"podSelector":{"matchLabels":{}}}]`),
			local:    rule(`"from":[{"podSelector":{}}]`),
			same:     true,
		},

		"another name":           {rule(`"name":"a"`), rule(`"name":"b"`), false},
		"a name that is removed": {rule(`"name":"a"`), rule(``), false},
		"logging":                {rule(``), rule(`"enableLogging":true`), false},
		"another protocol": {
			imported: rule(`"ports":[{"port":1}]`),
			local:    rule(`"ports":[{"port":1,"protocol":"UDP"}]`),
			same:     false,
		},
		"a selector of all": {
			imported: rule(`"from":[{"namespaceSelector":{},"podSelector":{}}]`),
			local:    rule(`"from":[{"podSelector":{}}]`),
			same:     false,
		},
		"a label with no value": {
			imported: rule(`"from":[{"podSelector":{"matchLabels":{"a":""}}}]`),
			local:    rule(`"from":[{"podSelector":{}}]`),
			same:     false,
		},
		"an added peer": {
			imported: rule(`"from":[{"group":"a"}]`),
			local:    rule(`"from":[{"group":"a"},{"group":"b"}]`),
			same:     false,
		},
		"swapped rules": {
			imported: `{"egress":[{"action":"Drop"},{"action":"Allow"}]}`,
			local:    `{"egress":[{"action":"Allow"},{"action":"Drop"}]}`,
			same:     false,
		},
		"the other direction":        {`{"egress":[{"action":"Drop"}]}`, `{"ingress":[{"action":"Drop"}]}`, false},
		"a field of a later release": {`{"novelty":1}`, `{"novelty":2}`, false},
		"a spec of another shape":    {`{}`, `[]`, false},
	} {
		t.Run(name, func(t *testing.T) {
			rawImport := `{"spec":{"kind":"AntreaClusterNetworkPolicy","clusternetworkpolicy":` + c.imported + `}}`
			imported := decode(t, antrea.Imports(nil, ""), rawImport)
			rawLocal := `{"metadata":{"annotations":{"multicluster.antrea.io/imported-acnp":"true"}},` +
				`"spec":` + c.local + `}`
			local := decode(t, antrea.ACNPs(nil), rawLocal)
			shape := antrea.PolicyShape{Digest: local.Digest, RuleNames: local.RuleNames()}
			assert.Equal(t, c.same, imported.Content.Policy.Accepts(shape))
		})
	}
}

func TestContentOfAnotherShapeDoesNotSpoilAList(t *testing.T) {
	for _, spec := range []string{
		`"kind":"Endpoints","endpoints":{"subsets":7}`,
		`"kind":"ServiceImport","serviceImport":{"spec":{"ports":"all"}}`,
		`"kind":"ClusterInfo","clusterinfo":[]`,
	} {
		raw := `{"spec":{` + spec + `}}`
		assert.Nil(t, decode(t, antrea.Imports(nil, ""), raw).Content)
		assert.Nil(t, decode(t, antrea.Exports(nil, ""), raw).Serving)
	}
}
