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
// to create. To delete what the member has of it would cost it its ClusterIP for nothing.
func (j driftJudge) spareReexported(rules []stale.Rule) {
	if !j.options.Repair || !j.joined {
		return
	}
	// Hints will do, since they only ever keep an object.
	hints := []*kube.Collection{j.serviceExports.Collection, j.ownServices.Collection, j.readySlices.Collection, j.settings.Collection,
		j.namespaces.Collection, j.leader.heartbeat.announces.Collection}
	for i := range rules {
		rule := &rules[i]
		if !slices.Contains([]*kube.Collection{j.services.Collection, j.endpoints.Collection, j.serviceImports.Collection}, rule.Dependents) {
			continue
		}
		judge := rule.Judge
		rule.Hints = append(slices.Clip(rule.Hints), hints...)
		rule.Judge = func(view mirror.View, subject kube.Object) stale.Verdict {
			verdict, object := judge(view, subject), subject.Metadata()
			if verdict.State != stale.Stale || object.Terminating() || view.Err(hints...) != nil || view.Err(j.leader.exports.Collection) != nil || !j.reexports(view, object) {
				return verdict
			}
			return stale.Verdict{State: stale.Pending, Reason: "ImportPending", Message: verdict.Message + ", but a repair is to export that Service from here"}
		}
	}
}

func (j driftJudge) reexports(view mirror.View, imported *kube.Meta) bool {
	name := imported.Name
	if imported.Collection != j.serviceImports.Collection {
		name = strings.TrimPrefix(name, antrea.ImportedPrefix)
	}
	for _, kind := range serviceKinds {
		s := j.exportSlot(antrea.ExportName(j.leader.ClusterID, imported.Namespace, name, kind.exported), antrea.KeyOf(kind.imported, imported.Namespace, name))
		if verdict := j.exportOfService(view, s); verdict.Drift == report.Missing && len(verdict.Steps) > 0 && j.coverOfExport(view, &s) == "" {
			return j.notAMember(view) == nil
		}
	}
	return false
}
