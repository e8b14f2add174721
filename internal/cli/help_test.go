package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHelpBeginsWithCheckAndGroupsItsFlags(t *testing.T) {
	var help strings.Builder
	root := NewRoot("kubectl mcgc")
	root.SetOut(&help)
	root.SetArgs([]string{"--help"})
	require.NoError(t, root.Execute())

	assert.Regexp(t, `Examples:\n  #.*\n  kubectl mcgc check `, help.String())
	assert.Regexp(t, `(?s)\nLeader flags:\n.*--stale-after.*\nMember flags:\n.*--settle`, help.String())
	assert.NotRegexp(t, `(?m)^ +mcgc `, help.String())
}
