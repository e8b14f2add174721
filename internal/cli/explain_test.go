package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestExplainTakesKubectlsNames(t *testing.T) {
	for subject, names := range map[string][]string{
		"service": {"service", "services", "svc"},
		"policy":  {"policy", "policies", "acnp", "clusternetworkpolicy", "clusternetworkpolicies"},
		"member":  {"member", "members"},
	} {
		for _, name := range names {
			command, rest, err := NewRoot("mcgc").Find([]string{"explain", name, "x"})
			assert.NoError(t, err, name)
			assert.Equal(t, subject, command.Name(), name)
			assert.Equal(t, []string{"x"}, rest, name)
		}
	}
}
