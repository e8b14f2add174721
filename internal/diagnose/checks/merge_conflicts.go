package checks

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
)

// conflicts says why Antrea refuses these exports of one Service. It is a part of merges.
// If no cause can be found, Antrea is about to lift the refusal, and there is no problem.
func conflicts(s *model.Set, refused []*antrea.Export) []*Problem {
	imported := s.Leader.Imports[refused[0].Offers]
	switch {
	case imported == nil:
		return importNameTaken(s.Leader, refused)
	case imported.Content == nil:
		return nil
	}
	return portConflicts(s, imported, refused)
}

func importNameTaken(l *model.Leader, refused []*antrea.Export) (problems []*Problem) {
	service := model.TargetOf(refused[0].Offers)
	other := l.ImportsByName[service.Namespace+"-"+service.Name+"-service"]
	if other == nil {
		return nil
	}
	for _, export := range refused {
		problem := refusedExport(export, NameTaken)
		problem.Message = fmt.Sprintf("Service %s of %s cannot be imported, "+
			"since the import of %s has the name that it needs",
			service, export.ClusterID, antrea.Describe(other.Needs))
		problem.Remedy = remedy.Advice("Rename one of the two Services.")
		problems = append(problems, problem)
	}
	return problems
}

func portConflicts(s *model.Set, imported *antrea.Import, refused []*antrea.Export) (problems []*Problem) {
	service, inForce := model.TargetOf(imported.Needs), imported.Content.Ports
	exports := s.Leader.Offering[imported.Needs]
	whose := ", which no member exports any more"
	if holders := exportersWith(exports, inForce); len(holders) > 0 {
		whose = " from " + model.FirstFew(holders)
	}
	var adoptPorts string
	if ports := model.PortsOf(refused[0]); len(exportersWith(exports, ports)) == len(exports) {
		adoptPorts = remedy.AdoptPorts(s.Leader, imported, ports)
	}

	for _, export := range refused {
		if export.Content == nil {
			continue
		}
		problem := refusedExport(export, ExportConflict)
		problem.Message = fmt.Sprintf("%s exports Service %s with port %s, but the ClusterSet has %s%s",
			export.ClusterID, service, export.Content.Ports, inForce, whose)
		switch {
		case export.Content.Ports.Same(inForce):
			problem.Message = fmt.Sprintf("the export of Service %s from %s is still marked as in conflict, though "+
				"its ports are the ClusterSet's, so Antrea takes no change of its addresses", service, export.ClusterID)
			problem.Remedy = remedy.ClearConflict(s.Leader, export)
		case adoptPorts != "":
			problem.Remedy = adoptPorts
		default:
			problem.Remedy = remedy.ChangePorts(s.Member(export.ClusterID), export, inForce)
		}
		problems = append(problems, problem)
	}
	return problems
}

func refusedExport(export *antrea.Export, reason string) *Problem {
	service := model.TargetOf(export.Offers)
	return &Problem{
		Reason:   reason,
		Cluster:  export.ClusterID,
		Object:   serviceExportObject(service),
		Impact:   Impact{Breaks: on(service, export.ClusterID), OfExport: true},
		Evidence: stillThere,
	}
}

// exportersWith names the members whose exports have those ports.
func exportersWith(exports []*antrea.Export, ports antrea.Ports) (ids []string) {
	for _, export := range exports {
		if model.PortsOf(export).Same(ports) {
			ids = append(ids, export.ClusterID)
		}
	}
	slices.Sort(ids)
	return ids
}
