package checks_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
)

// documentedReasons returns the names in the first column of the tables in docs/reasons.md.
func documentedReasons(t *testing.T) (reasons []string) {
	page, err := os.ReadFile("../../../docs/reasons.md")
	require.NoError(t, err)
	quoted := regexp.MustCompile("`(\\w+)`")
	for line := range strings.Lines(string(page)) {
		row, isRow := strings.CutPrefix(line, "|")
		if !isRow {
			continue
		}
		firstCell, _, _ := strings.Cut(row, "|")
		for _, match := range quoted.FindAllStringSubmatch(firstCell, -1) {
			reasons = append(reasons, match[1])
		}
	}
	return reasons
}

func TestTheDocsHaveEachReasonAndNoOther(t *testing.T) {
	documented := documentedReasons(t)
	for _, reason := range checks.Reasons() {
		assert.Contains(t, documented, reason, "add a row to docs/reasons.md")
	}
	for _, reason := range documented {
		assert.Contains(t, checks.Reasons(), reason, "declare it in its Check, or remove the row from docs/reasons.md")
	}
}
