package checks

import (
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
)

// Unexplained means that what is in effect on a member is not what was asked for, and that no cause is known.
const Unexplained = "Unexplained"

var ends = &Check{
	Title:    "Nothing else differs from what was asked for",
	InMember: true,
	reasons:  []string{Unexplained},
	needs:    []need{needMembers, needIPTypes},
	find:     findDifferences,
}

// findDifferences compares what was asked for with what is in effect on each member, and so finds faults that no
// other check knows of. It reports every difference. Package causes drops those that another problem accounts for.
func findDifferences(s *model.Set) (problems []*Problem) {
	advice := remedy.Advice("mcgc explain shows each object between the two ends. See Antrea's logs too.")
	for _, c := range s.Compared {
		if !c.Complete {
			continue
		}
		for _, target := range s.Differences(c) {
			both := s.Ends(target, c)
			message := fmt.Sprintf("%s is not as it was asked for, and mcgc knows no cause. "+
				"Asked for: %s. In effect on %s: %s", target.Describe(), both.Asked, c.ID, both.InEffect)
			problems = append(problems, &Problem{
				Reason:   Unexplained,
				Cluster:  c.ID,
				Object:   importedObject(target),
				Message:  message,
				Remedy:   advice,
				Stage:    RestoreImports,
				Impact:   Impact{Breaks: []Scope{{Target: target, Member: c.ID}}},
				Evidence: message,
			})
		}
	}
	return problems
}
