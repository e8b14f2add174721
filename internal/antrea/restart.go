package antrea

import (
	"strings"

	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// RestartCost is what a member loses when its controller starts or leaves. Antrea then
// deletes what has no import, and overwrites the rest, whatever mcgc holds or keeps.
type RestartCost struct {
	// Policies names those that would be deleted or overwritten, and may be the last copy.
	Policies []string
	// OtherObjects counts what else is held or kept.
	OtherObjects int
	// Unknown is set if the member could not be compared with its leader.
	Unknown bool
}

// RisksPolicies reports whether the policies must be saved first.
func (c RestartCost) RisksPolicies() bool { return c.Unknown || len(c.Policies) > 0 }

// String follows the words "this has Antrea". It is empty if nothing is lost.
func (c RestartCost) String() string {
	var lost []string
	if c.Unknown {
		lost = append(lost, "any policy that the leader lacks")
	} else if len(c.Policies) > 0 {
		lost = append(lost, NamePolicies(c.Policies))
	}
	if c.OtherObjects > 0 {
		lost = append(lost, display.Count(c.OtherObjects, "object")+" that mcgc holds or keeps")
	}
	switch {
	case len(lost) == 0:
		return ""
	case c.RisksPolicies():
		return "delete or overwrite " + strings.Join(lost, ", and ") + "; the policies are saved to a file first"
	}
	return "delete or overwrite " + lost[0]
}
