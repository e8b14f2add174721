package checks

import (
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

const (
	// NotExportable means that a ServiceExport's Service is missing, or is of a kind that Antrea does not export.
	NotExportable = member.NotExportable
	// NoEndpoints means that an exported Service has no ready endpoint.
	NoEndpoints = member.NoEndpoints
)

var exportObstacles = &Check{
	Title:    "ServiceExports can be exported",
	InLeader: true,
	InMember: true,
	reasons:  []string{NotExportable, NoEndpoints},
	needs:    []need{needMembers},
	find:     findExportObstacles,
}

func findExportObstacles(s *model.Set) (problems []*Problem) {
	for _, c := range s.Clusters {
		for _, obstacle := range c.Inventory.Obstacles {
			if obstacle.Reason == NoEndpoints || obstacle.Reason == NotExportable {
				problems = append(problems, exportObstacle(c, obstacle))
			}
		}
	}
	for _, export := range s.Leader.Exports {
		exporter, service := s.Member(export.ClusterID), model.TargetOf(export.Offers)
		switch {
		case export.Kind != antrea.KindService:
		case len(service.Name) > antrea.LongestImportableName:
			problems = append(problems, nameTooLong(exporter, service))
		case export.Content == nil && !exporter.IsComplete() && !s.InMemberController: // or its own obstacle says it
			problems = append(problems, withoutPorts(exporter, service))
		}
	}
	return problems
}

func exportObstacle(c *model.MemberCluster, obstacle member.Obstacle) *Problem {
	service := model.Target(obstacle.NamespacedName)
	problem := &Problem{
		Reason:   obstacle.Reason,
		Cluster:  c.ID,
		Object:   serviceExportObject(service),
		Message:  c.ID + " has a ServiceExport, but " + obstacle.Message,
		Impact:   Impact{Breaks: on(service, c.ID), OfExport: true},
		Evidence: stillThere,
	}
	if obstacle.Reason == NoEndpoints {
		problem.Severity = SeverityWarning
		problem.Remedy = remedy.GetPodReady(c, service)
		return problem
	}

	problem.Remedy = remedy.ProvideService(c, service)
	problem.Stage = RestoreExports
	isExported := c.Leader.ExportsByName[service.ExportName(c.ID, antrea.KindEndpoints)] != nil
	if obstacle.LacksPorts {
		problem.Remedy = remedy.AddPorts(c.Member, service)
	} else if isExported {
		problem.Message += "; other members still send traffic to its old address"
		problem.Remedy = remedy.Script(problem.Remedy, c.Commands.Repair)
	}
	return problem
}

func nameTooLong(m *model.Member, service model.Target) *Problem {
	return &Problem{
		Reason:  NotExportable,
		Cluster: m.ID,
		Object:  serviceExportObject(service),
		Message: fmt.Sprintf("%s exports Service %s, whose name has %d characters; no member can import one "+
			"that has over %d, since %s goes before it",
			m.ID, service, len(service.Name), antrea.LongestImportableName, antrea.ImportedPrefix),
		Remedy: remedy.ShortenName(m, service),
		Stage:  RestoreExports,
		Impact: Impact{Breaks: everywhere(service), OfExport: true},
	}
}

func withoutPorts(m *model.Member, service model.Target) *Problem {
	return &Problem{
		Reason:   NotExportable,
		Cluster:  m.ID,
		Object:   serviceExportObject(service),
		Message:  fmt.Sprintf("%s has a ServiceExport, but Service %s %s", m.ID, service, member.NoPorts),
		Remedy:   remedy.AddPorts(m, service),
		Stage:    RestoreExports,
		Impact:   Impact{Breaks: on(service, m.ID), OfExport: true},
		Evidence: stillThere,
	}
}
