package clusterset

import (
	"os"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

var (
	heading    = regexp.MustCompile(`(?m)^#+ `)
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
)

// Runbook returns the blocks of commands under a heading of docs/operations.md or docs/members.md,
// so that a test runs the very text that an operator would paste.
func (s *Set) Runbook(title string) []string {
	s.t.Helper()
	var pages string
	for _, name := range []string{"operations.md", "members.md"} {
		page, err := os.ReadFile(sandbox.Path("docs", name))
		s.ok(err)
		pages += string(page)
	}
	var blocks []string
	for _, section := range heading.Split(pages, -1) {
		if strings.HasPrefix(section, title+"\n") {
			for _, block := range shellBlock.FindAllStringSubmatch(section, -1) {
				blocks = append(blocks, block[1])
			}
		}
	}
	require.NotEmpty(s.t, blocks, "the runbook has no commands under %q", title)
	return blocks
}
