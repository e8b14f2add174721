package checks

import (
	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

const (
	// ImportPending means that Antrea's leader controller has not merged an export into its import.
	ImportPending = report.ReasonImportPending
	// ExportConflict means that a member exports a Service with other ports than the ClusterSet has for it.
	ExportConflict = "ExportConflict"
)

var merges = &Check{
	Title:    "The leader has merged every export",
	InLeader: true,
	reasons:  []string{ImportPending, ExportConflict, NameTaken, Outdated},
	needs:    []need{needLeader},
	find:     findUnmergedExports,
}

// findUnmergedExports checks the work of Antrea's leader controller: that each export is in its import.
func findUnmergedExports(s *model.Set) (problems []*Problem) {
	l := s.Leader
	importsLabels := importsLabels(l)
	repairable := repairableImports(s)
	conflicted := map[mirror.Key][]*antrea.Export{}
	for _, export := range l.Exports {
		switch {
		case export.Mislabelled != nil && export.Kind.FromMember():
			problems = append(problems, mislabelled(l, export))
		case export.Kind == antrea.KindService && export.Content == nil: // it is NotExportable, or Outdated
		case export.Kind == antrea.KindService && export.Conflicted:
			conflicted[export.Offers] = append(conflicted[export.Offers], export)
		case export.Kind == antrea.KindLabelIdentity && !importsLabels:
		case isToBeMerged(l, export) && !isMerged(export, l.Imports[export.Offers]):
			problems = append(problems, importPending(s, export, repairable))
		}
	}
	for _, exports := range conflicted {
		problems = append(problems, conflicts(s, exports)...)
	}
	return problems
}

// importsLabels goes by the leader's settings, or where those are unknown, by whether it has imported any.
func importsLabels(l *model.Leader) bool {
	if l.Settings != nil {
		return l.Settings.Stretched
	}
	for key := range l.Imports {
		if key.Kind == string(antrea.KindLabelIdentity) {
			return true
		}
	}
	return false
}

func isToBeMerged(l *model.Leader, export *antrea.Export) bool {
	if antrea.Understood(export.Offers) != nil {
		return false
	}
	if export.Kind != antrea.KindEndpoints {
		return true
	}
	// Antrea merges Endpoints only after their Service.
	service := l.ExportsByName[model.TargetOf(export.Offers).ExportName(export.ClusterID, antrea.KindService)]
	return service != nil && service.Content != nil && !service.Terminating() && !service.Conflicted
}

// isMerged takes nil for an import that does not exist.
func isMerged(export *antrea.Export, imported *antrea.Import) bool {
	switch {
	case imported == nil:
		return false
	case export.Kind == antrea.KindLabelIdentity:
		return imported.LabelID != 0
	case imported.Content == nil:
		return export.Content == nil && export.Serving == nil
	case export.Kind == antrea.KindService:
		return model.PortsOf(export).Same(imported.Content.Ports)
	case export.Serving != nil:
		return imported.ReadyAddresses().HasAll(export.Serving.Subsets.Ready()...)
	}
	return true
}

// repairableImports has, by name, the findings of the imports that a repair would make or complete.
func repairableImports(s *model.Set) map[string]report.Finding {
	repairable := map[string]report.Finding{}
	for _, f := range s.Leader.Report.Findings {
		if f.Kind == "ResourceImport" && f.Drift != "" && f.Obstacle == "" {
			repairable[f.Name] = f
		}
	}
	return repairable
}

func importPending(s *model.Set, export *antrea.Export, repairable map[string]report.Finding) *Problem {
	l := s.Leader
	problem := &Problem{
		Reason:  ImportPending,
		Cluster: l.Name,
		Object:  exportObject(export),
		Message: "Antrea's leader controller is down, or has missed something: it has not merged the export of " +
			antrea.Describe(export.Offers),
		Remedy:   remedy.ReviveLeader(l),
		Impact:   Impact{Breaks: everywhere(model.TargetOf(export.Offers))},
		Group:    Group{Key: "leader", Noun: "export"},
		Evidence: unchanged(export),
	}
	if export.Kind == antrea.KindClusterInfo {
		problem.Breaks = servedBy(export.ClusterID)
	}

	// Each heartbeat passes Antrea's webhook, so a member that is heard shows that its leader controller runs.
	if f, canRepair := repairable[export.ImportName()]; canRepair && !s.NoneHeard {
		problem.Message = "the import of " + antrea.Describe(export.Offers) + " was deleted or changed, " +
			"and Antrea does not set that right by itself"
		problem.Remedy = repairUnlessFailed(&l.Cluster, f, remedy.RepairLeader(l))
		problem.Stage = RestoreImports
		problem.Group.Key = "repair"
	}
	return problem
}

// mislabelled is for an export of a Service or Endpoints. Antrea's webhook sets the labels of a policy's.
func mislabelled(l *model.Leader, export *antrea.Export) *Problem {
	service := model.TargetOf(export.Offers)
	return &Problem{
		Reason:  Outdated,
		Cluster: l.Name,
		Object:  exportObject(export),
		Message: "the source labels of ResourceExport " + export.Name + " are not those of its spec, " +
			"and Antrea goes by them when it merges Service " + service.String(),
		Remedy: remedy.Relabel(l, export),
		Stage:  RestoreExports,
		Impact: Impact{Breaks: everywhere(service)},
	}
}
