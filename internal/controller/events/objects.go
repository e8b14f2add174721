package events

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/pkg/report"
)

// namedObjects is how many objects an Event names. The log has them all.
const namedObjects = 10

// nameObjects words the first few findings that pass the test, each with its changes, to end a message.
func nameObjects(findings []report.Finding, test func(report.Finding) bool) string {
	var names []string
	more := 0
	for _, f := range findings {
		switch {
		case !test(f):
		case len(names) == namedObjects:
			more++
		case f.Changes != nil:
			names = append(names, f.Object()+" ("+strings.Join(f.Changes.Lines(), "; ")+")")
		default:
			names = append(names, f.Object())
		}
	}
	if more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	if len(names) == 0 {
		return ""
	}
	return ". " + strings.Join(names, ", ")
}

func hasOutcome(outcomes ...report.Outcome) func(report.Finding) bool {
	return func(f report.Finding) bool { return slices.Contains(outcomes, f.Outcome) }
}
