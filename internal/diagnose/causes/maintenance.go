package causes

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// expectedInMaintenance are the reasons that an upgrade or a repair of a member may well give.
var expectedInMaintenance = []string{
	checks.MemberSilent, checks.HeartbeatStopped, checks.LeaderUnreachable, checks.NoGateway,
}

// foldIntoMaintenance has the warning of a member in maintenance stand for the problems that are to be expected.
func foldIntoMaintenance(s *model.Set, problems []*Problem) []*Problem {
	effects, problems := partition(problems, func(p *Problem) bool {
		return slices.Contains(expectedInMaintenance, p.Reason) && s.Member(p.Cluster).InMaintenance
	})
	expected := byCluster(effects)
	for _, p := range problems {
		if p.Reason == checks.Maintenance {
			addMeanwhile(s, p, expected[p.Cluster])
		}
	}
	return problems
}

// addMeanwhile folds away no Service: the warning names those that nobody may be serving.
func addMeanwhile(s *model.Set, warning *Problem, effects []*Problem) {
	m := s.Member(warning.Cluster)
	var meanwhile []string
	for _, effect := range effects {
		meanwhile = append(meanwhile, effect.Message)
		warning.Endangers = append(warning.Endangers, effect.Endangers...)
	}
	mayNotAnswer := len(effects) > 0 || m.Unheard()
	if mayNotAnswer && !s.InMemberController {
		warning.Endangers = append(warning.Endangers, checks.Scope{Server: m.ID})
		if services := servedOnlyBy(s, m); len(services) > 0 {
			meanwhile = append(meanwhile, "no other member that is heard serves "+model.FirstFew(services))
		}
	}
	if m.DeadContext != "" {
		meanwhile = append(meanwhile, "context "+m.DeadContext+", which is taken to be its own, does not answer")
	}
	if len(meanwhile) > 0 {
		warning.Message += "; meanwhile " + strings.Join(meanwhile, "; ")
	}
}

// servedOnlyBy names the Services that the member gets traffic for, and that no other member which is heard does.
func servedOnlyBy(s *model.Set, m *model.Member) (services []string) {
	covers := func(other *antrea.Export) bool {
		return other.ClusterID != m.ID && model.GetsTraffic(other) && s.Member(other.ClusterID).Heard()
	}
	for _, export := range m.Endpoints {
		if model.GetsTraffic(export) && !slices.ContainsFunc(s.Leader.Offering[export.Offers], covers) {
			services = append(services, model.TargetOf(export.Offers).String())
		}
	}
	slices.Sort(services)
	return services
}
