package member_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/member"
)

// The names are values of --skip-rules and of metric labels, so none may change.
func TestRuleNames(t *testing.T) {
	imports := []string{"service-import", "endpoints", "service", "acnp", "cluster-info", "label-identity"}
	others := []string{"service-export", "cluster-info-export", "label-export", "gateway"}
	assert.ElementsMatch(t, imports, member.ImportRuleNames())
	assert.ElementsMatch(t, append(imports, others...), member.RuleNames())
}
