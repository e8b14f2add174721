package member

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// spareReexported has the rules wait for the import of a Service whose exports a repair is about
// to create. Deleting the imported Service in the meantime would lose its ClusterIP for nothing.
func (j driftJudge) spareReexported(rules []stale.Rule) {
	if !j.options.Repair || !j.joined {
		return
	}
	// Hints will do, since they only ever keep an object.
	hints := []*kube.Collection{
		j.serviceExports.Collection,
		j.ownServices.Collection,
		j.readySlices.Collection,
		j.settings.Collection,
		j.namespaces.Collection,
		j.leader.heartbeat.announces.Collection,
	}
	serviceParts := []*kube.Collection{j.services.Collection, j.endpoints.Collection, j.serviceImports.Collection}
	for i := range rules {
		rule := &rules[i]
		if !slices.Contains(serviceParts, rule.Dependents) {
			continue
		}
		judge := rule.Judge
		rule.Hints = append(slices.Clip(rule.Hints), hints...)
		rule.Judge = func(view mirror.View, subject kube.Object) stale.Verdict {
			verdict := judge(view, subject)
			object := subject.Metadata()
			if verdict.State != stale.Stale || object.Terminating() {
				return verdict
			}
			readable := view.Err(hints...) == nil && view.Err(j.leader.exports.Collection) == nil
			if !readable || !j.willReexport(view, object) {
				return verdict
			}
			return stale.Verdict{
				State:   stale.Pending,
				Reason:  report.ReasonImportPending,
				Message: verdict.Message + ", but a repair is to export that Service from here",
			}
		}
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
