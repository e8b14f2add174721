package member

import (
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// unlessReexported has a part of an imported Service wait for its import, if a repair is about to create
// the Service's exports. Deleting the imported Service in the meantime would lose its ClusterIP for nothing.
func (j importJudge) unlessReexported(view mirror.View, part *antrea.Local, verdict stale.Verdict) stale.Verdict {
	if !j.mayReexport() || verdict.State != stale.Stale || part.Terminating() {
		return verdict
	}
	readable := view.Err(j.reexportHints()...) == nil && view.Err(j.leader.exports.Collection) == nil
	if !readable || !driftJudge(j).willReexport(view, &part.Meta) {
		return verdict
	}
	return stale.Verdict{
		State:   stale.Pending,
		Reason:  report.ReasonImportPending,
		Message: verdict.Message + ", but a repair is to export that Service from here",
	}
}

func (j importJudge) mayReexport() bool { return j.options.repairsExports() && j.joined }

// reexportHints is what unlessReexported reads. They need no proof, since they only ever keep an object.
func (j importJudge) reexportHints() []*kube.Collection {
	if !j.mayReexport() {
		return nil
	}
	return []*kube.Collection{
		j.serviceExports.Collection,
		j.ownServices.Collection,
		j.readySlices.Collection,
		j.settings.Collection,
		j.namespaces.Collection,
		j.leader.heartbeat.announces.Collection,
	}
}

// willReexport reports whether a repair is about to create an export of the Service that the object belongs to.
func (j driftJudge) willReexport(view mirror.View, imported *kube.Meta) bool {
	name := imported.Name
	if imported.Collection != j.serviceImports.Collection {
		name = strings.TrimPrefix(name, antrea.ImportedPrefix)
	}
	for _, kind := range serviceKinds {
		exportName := antrea.ExportName(j.leader.ClusterID, imported.Namespace, name, kind.exported)
		s := j.exportSlot(exportName, antrea.KeyOf(kind.imported, imported.Namespace, name))
		verdict := j.exportOfService(view, s)
		createsExport := verdict.Drift == report.Missing && len(verdict.Steps) > 0
		if createsExport && j.keepReasonOfExport(view, &s) == "" {
			return j.obstacleToRepair(view) == nil
		}
	}
	return false
}
