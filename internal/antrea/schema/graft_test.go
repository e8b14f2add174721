package schema_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/internal/antrea/schema"
)

// keeps has no field fqdn, in any place.
const keeps = `{"properties": {
	"labels": {"additionalProperties": {"type": "string"}},
	"rules": {"items": {"properties": {"name": {}, "action": {}, "port": {}}}}}}`

func decode[T any](t *testing.T, text string) (value T) {
	require.NoError(t, json.Unmarshal([]byte(text), &value))
	return value
}

func TestPrune(t *testing.T) {
	const whole = `{"fqdn":"a","labels":{"x":"y"},"rules":[{"action":"Drop","fqdn":"b"}]}`
	pruned := decode[*schema.Schema](t, keeps).Prune(decode[any](t, whole))
	assert.Equal(t, decode[any](t, `{"labels":{"x":"y"},"rules":[{"action":"Drop"}]}`), pruned)

	var unknown *schema.Schema
	assert.Equal(t, decode[any](t, whole), unknown.Prune(decode[any](t, whole)))
}

func TestGraft(t *testing.T) {
	// An empty want means that the dropped field cannot be placed.
	for name, c := range map[string]struct{ original, later, want string }{
		"a field at the top": {`{"fqdn":"a"}`, `{"rules":[]}`, `{"fqdn":"a","rules":[]}`},
		"a rule was put in front": {
			`{"rules":[{"action":"Allow","fqdn":"a"}]}`,
			`{"rules":[{"action":"Drop"},{"action":"Allow"}]}`,
			`{"rules":[{"action":"Drop"},{"action":"Allow","fqdn":"a"}]}`,
		},
		"a named rule has changed": {
			`{"rules":[{"name":"r","port":1,"fqdn":"a"}]}`,
			`{"rules":[{"name":"r","port":2}]}`,
			`{"rules":[{"name":"r","port":2,"fqdn":"a"}]}`,
		},
		"a webhook has named a rule": {
			`{"rules":[{"port":1,"fqdn":"a"}]}`,
			`{"rules":[{"name":"r","port":1}]}`,
			`{"rules":[{"name":"r","port":1,"fqdn":"a"}]}`,
		},
		"the rule was removed": {
			original: `{"rules":[{"port":1,"fqdn":"a"},{"port":2}]}`,
			later:    `{"rules":[{"port":2}]}`,
			want:     `{"rules":[{"port":2}]}`,
		},
		"an unnamed rule has changed": {`{"rules":[{"port":1,"fqdn":"a"}]}`, `{"rules":[{"port":2}]}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			keeping := decode[*schema.Schema](t, keeps)
			grafted, whole := keeping.Graft(decode[any](t, c.original), decode[any](t, c.later))
			require.Equal(t, c.want != "", whole)
			if whole {
				assert.Equal(t, decode[any](t, c.want), grafted)
			}
		})
	}
}
