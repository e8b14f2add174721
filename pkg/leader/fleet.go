package leader

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// FleetSilent holds evictions and drains: clusters do not die together, so when
// most fall silent at once, the fault is likely the leader's.
const FleetSilent = "FleetSilent"

const (
	// fleetWindow is how close the last heartbeats must be to count as together.
	fleetWindow = 2 * time.Minute
	// fleetHoldLimit ends the hold at the age at which Antrea itself evicts.
	fleetHoldLimit = 24 * time.Hour
)

// silentTogether returns the members that fell silent within fleetWindow of
// each other, if they are at least two and over the percentage.
func silentTogether(members []*member, now time.Time, options Options) sets.Set[string] {
	silent := slices.DeleteFunc(slices.Clone(members), func(m *member) bool {
		return m.leaving() || !options.isSilent(m, now)
	})
	slices.SortFunc(silent, func(a, b *member) int { return a.lastHeard.Compare(b.lastHeard) })

	together := sets.New[string]()
	// The window is silent[first:last+1]. The members before index unmarked need not be inserted again.
	first, unmarked := 0, 0
	for last := range silent {
		for silent[last].lastHeard.Sub(silent[first].lastHeard) > fleetWindow {
			first++
		}
		size := last - first + 1
		overPercentage := size*100 > options.MaxDeletePercent*len(members)
		if size >= 2 && overPercentage {
			for _, m := range silent[max(first, unmarked) : last+1] {
				together.Insert(m.Name)
			}
			unmarked = last + 1
		}
	}
	return together
}

func (r *Role) fleetSilent(view mirror.View, rosterOf rosterFunc, tallies []stale.Tally) []stale.Hold {
	if view.Err(r.exports.Collection, r.announces.Collection) != nil {
		return nil
	}
	members := inService(rosterOf(view).members)
	together := silentTogether(members, view.Now, r.options)
	if len(together) == 0 {
		return nil
	}
	held := sets.New[string]()
	for _, m := range members {
		if together.Has(m.Name) && m.silence(view.Now) < fleetHoldLimit {
			held.Insert(m.Name)
		}
	}
	return []stale.Hold{{
		Name:      FleetSilent,
		Message:   fleetMessage(len(together), len(members)),
		Standing:  r.options.AlwaysReportFleetSilent && len(held) > 0,
		NoCommand: !evictionIsDue(held, tallies), // a one-shot run cannot drain
		Covers: func(rule string, _ kube.Object, verdict stale.Verdict) bool {
			return (rule == memberRule || rule == drainRule) && held.Has(verdict.Owner)
		},
	}}
}

func evictionIsDue(members sets.Set[string], tallies []stale.Tally) bool {
	isAmong := func(subject kube.Object) bool { return members.Has(subject.Metadata().Name) }
	return slices.ContainsFunc(tallies, func(tally stale.Tally) bool {
		return tally.Rule.Name == memberRule && slices.ContainsFunc(tally.StaleSubjects, isAmong)
	})
}

func fleetMessage(silent, all int) string {
	return fmt.Sprintf("%d of %d members fell silent within 2 minutes of each other; "+
		"check that they can reach the leader, and that its webhook accepts their heartbeats", silent, all)
}
