package check_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// holds are reasons too.
var holds = []string{
	member.NoClusterSet, member.EmptyLeader, member.LeaderRebuilt, member.LeaderBehind,
	leader.EmptyLeader, leader.FleetSilent, leader.UnmergedPolicy, stale.MassDeletion, stale.Contested,
}

// declaredReasons returns the names of the constants in reasons.go. Each is named as its value is.
func declaredReasons(t *testing.T) (reasons []string) {
	file, err := parser.ParseFile(token.NewFileSet(), "reasons.go", nil, parser.ParseComments)
	require.NoError(t, err)
	for node := range ast.Preorder(file) {
		constant, isConstant := node.(*ast.ValueSpec)
		if !isConstant {
			continue
		}
		name := constant.Names[0].Name
		assert.Regexp(t, "^"+name+" means ", constant.Doc.Text())
		if literal, isLiteral := constant.Values[0].(*ast.BasicLit); isLiteral {
			assert.Equal(t, `"`+name+`"`, literal.Value)
		}
		reasons = append(reasons, name)
	}
	return reasons
}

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
	reported := append(declaredReasons(t), holds...)
	assert.Equal(t, sets.List(sets.New(reported...)), check.Reasons(), "--ignore takes each reason")
	documented := documentedReasons(t)
	for _, reason := range reported {
		assert.Contains(t, documented, reason, "add a row to docs/reasons.md")
	}
	for _, reason := range documented {
		assert.Contains(t, reported, reason, "add a constant to reasons.go, or remove the row from docs/reasons.md")
	}
}
