package check

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// byCause drops the problems that only follow from another.
func (c *clusterSet) byCause(problems []Problem) []Problem {
	return c.foldArrears(c.dropEffects(problems))
}

func (p *Problem) isDifference() bool {
	return p.Reason == Stale || p.Reason == Outdated || p.Reason == Missing
}

func (c *clusterSet) dropEffects(problems []Problem) []Problem {
	type side struct {
		touch
		ofExport bool
	}
	blocked, missing, shared, pending := sets.New[side](), sets.New[side](), sets.New[string](), false
	for _, p := range problems {
		switch p.Reason {
		case member.NotExportable, member.TierMissing, member.LeaderBehind, NameTaken:
			for _, t := range p.touches {
				blocked.Insert(side{t, p.ofExport})
			}
		case Missing:
			for _, t := range p.touches {
				missing.Insert(side{t, p.ofExport})
			}
		case DuplicateClusterID:
			shared.Insert(p.Cluster)
		case ImportPending:
			pending = true
		}
	}
	// While Antrea's leader controller is down, its webhooks refuse every heartbeat and every export.
	leaderDown := pending && c.noneHeard()

	return slices.DeleteFunc(problems, func(p Problem) bool {
		switch {
		case p.Reason == MemberSilent, p.Reason == HeartbeatStopped, p.Reason == leader.FleetSilent:
			return leaderDown
		case p.Reason == stale.MassDeletion, p.Reason == NoGateway:
			return shared.Has(p.Cluster)
		case !p.isDifference():
			return false
		case p.ofExport && (shared.Has(p.Cluster) || leaderDown): // each twin finds the other's exports stale
			return true
		}
		return slices.ContainsFunc(p.touches, func(t touch) bool {
			return blocked.Has(side{t, p.ofExport}) || p.Reason == Outdated && missing.Has(side{t, p.ofExport})
		})
	})
}

// foldArrears counts the differences on a member that has lost touch with the leader towards the reason why.
// Antrea makes up for most of them once that is mended, and the next check has the rest.
func (c *clusterSet) foldArrears(problems []Problem) []Problem {
	type arrears struct {
		objects int
		touches []touch
	}
	cutOff := map[string]*arrears{}
	isCause := func(p *Problem) bool {
		return slices.Contains([]string{HeartbeatStopped, TokenRefused, LeaderUntrusted, LeaderUnreachable}, p.Reason) && c.unheard(p.Cluster)
	}
	for i := range problems {
		if isCause(&problems[i]) {
			cutOff[problems[i].Cluster] = &arrears{}
		}
	}
	problems = slices.DeleteFunc(problems, func(p Problem) bool {
		behind := cutOff[p.Cluster]
		if behind == nil || !p.isDifference() {
			return false
		}
		behind.objects, behind.touches = behind.objects+1, append(behind.touches, p.touches...)
		return true
	})
	for i := range problems {
		if p, behind := &problems[i], cutOff[problems[i].Cluster]; isCause(p) && behind.objects > 0 {
			p.Message, p.touches = p.Message+"; it has fallen behind on "+report.Count(behind.objects, "object"), behind.touches
		}
	}
	return problems
}
