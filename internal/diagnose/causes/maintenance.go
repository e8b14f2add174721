package causes

import (
	"slices"
	"strings"
	"sync"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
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
	heardServers := sync.OnceValue(func() map[mirror.Key]int { return countHeardServers(s) })
	for _, p := range problems {
		if p.Reason == checks.Maintenance {
			addMeanwhile(s, p, expected[p.Cluster], heardServers())
		}
	}
	return problems
}

// addMeanwhile folds away no Service: the warning names those that nobody may be serving.
func addMeanwhile(s *model.Set, warning *Problem, effects []*Problem, heardServers map[mirror.Key]int) {
	m := s.Member(warning.Cluster)
	var meanwhile []string
	for _, effect := range effects {
		meanwhile = append(meanwhile, effect.Message)
		warning.Endangers = append(warning.Endangers, effect.Endangers...)
	}
	mayNotAnswer := len(effects) > 0 || m.Unheard()
	if mayNotAnswer && !s.InMemberController {
		warning.Endangers = append(warning.Endangers, checks.Scope{Server: m.ID})
		if services := servedOnlyBy(m, heardServers); len(services) > 0 {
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

// countHeardServers counts, for each Service, the members that get its traffic and are heard.
func countHeardServers(s *model.Set) map[mirror.Key]int {
	counts := map[mirror.Key]int{}
	for _, export := range s.Leader.Exports {
		if model.GetsTraffic(export) && s.Member(export.ClusterID).Heard() {
			counts[export.Offers]++
		}
	}
	return counts
}

// servedOnlyBy names the Services that the member gets traffic for, and that no other member which is heard does.
func servedOnlyBy(m *model.Member, heardServers map[mirror.Key]int) (services []string) {
	own := 0
	if m.Heard() {
		own = 1
	}
	for _, export := range m.Endpoints {
		if model.GetsTraffic(export) && heardServers[export.Offers] <= own {
			services = append(services, model.TargetOf(export.Offers).String())
		}
	}
	slices.Sort(services)
	return services
}
