package member

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

const serviceExportRule = "service-export"

// exportJudge finds the member's own exports, which are on the leader, whose source here is gone.
type exportJudge struct{ planner }

func (j exportJudge) rules() []stale.Rule {
	return []stale.Rule{
		j.rule(exportRule{
			name:  serviceExportRule,
			judge: j.serviceExport,
			sources: []*kube.Collection{
				j.serviceExports.Collection, j.ownServices.Collection, j.readySlices.Collection,
			},
		}),
		j.rule(exportRule{
			name:    "cluster-info-export",
			judge:   j.clusterInfoExport,
			sources: []*kube.Collection{j.gateways.Collection},
		}),
		j.rule(exportRule{
			name:    "label-export",
			judge:   j.labelExport,
			sources: []*kube.Collection{j.pods.Collection, j.namespaces.Collection},
		}),
	}
}

type exportRule = garbageRule[*antrea.RemoteExport]

// rule has the declared rule judge each of this member's exports.
func (j exportJudge) rule(declared exportRule) stale.Rule {
	declared.dependents = j.leader.exports
	declared.subjects = j.ownExports
	declared.hints = []*kube.Collection{j.leader.exports.Collection}
	declared.keepMarks = j.onWhatIsExported()
	declared.hasStoredHolds = true
	return declared.build(j.planner)
}

func (j exportJudge) ownExports(view mirror.View) (exports []kube.Object) {
	for export := range j.leader.exports.Under(view, antrea.OwnedBy(j.leader.ClusterID)) {
		exports = append(exports, export)
	}
	return exports
}

// serviceExport judges the exports of a Service. It also reports the exports of a kind that no rule understands.
func (r *Role) serviceExport(view mirror.View, export *antrea.RemoteExport) stale.Verdict {
	if !export.Kind.IsExported() {
		return notUnderstood(antrea.UnknownKind(export.Kind))
	}
	if export.Kind != antrea.KindService && export.Kind != antrea.KindEndpoints {
		return stale.Verdict{}
	}
	if err := antrea.Understood(export.Offers); err != nil {
		return notUnderstood(err)
	}

	source, exists := r.serviceExports.Named(view, export.Offers.Namespace, export.Offers.Name)
	switch {
	case !exists:
		return exportGone(export, "this cluster has no ServiceExport "+export.Offers.Namespace+"/"+export.Offers.Name)
	case r.restoredWithoutService(view, export, source):
		return exportGone(export, "mcgc put it back, but its ServiceExport reports "+source.Reason)
	}
	return stale.Verdict{State: stale.Live}
}

// restoredWithoutService reports whether mcgc has restored an export that has no exportable Service. It checks
// the objects as well as the ServiceExport's status, which may be outdated. The status is still needed: it shows
// that Antrea has forgotten the export, and so will make it again when the Service is back.
func (r *Role) restoredWithoutService(
	view mirror.View, export *antrea.RemoteExport, source *antrea.ServiceExport,
) bool {
	if !export.Restored || !source.LacksService() {
		return false
	}
	return r.desiredExportOf(view, source.Namespace, source.Name).refusal != ""
}

func (r *Role) clusterInfoExport(view mirror.View, export *antrea.RemoteExport) stale.Verdict {
	switch {
	case export.Kind != antrea.KindClusterInfo:
		return stale.Verdict{}
	case len(view.Objects(r.gateways.Collection)) == 0:
		return exportGone(export, "this cluster has no Gateway in namespace "+r.options.Namespace)
	}
	return stale.Verdict{State: stale.Live}
}

func (r *Role) labelExport(view mirror.View, export *antrea.RemoteExport) stale.Verdict {
	if export.Kind != antrea.KindLabelIdentity {
		return stale.Verdict{}
	}
	if r.hasPodsSpelled(view, export.Offers.Name) {
		return stale.Verdict{State: stale.Live}
	}
	label, err := antrea.ParseLabel(export.Offers.Name)
	if err != nil {
		return notUnderstood(err)
	}
	for _, namespace := range r.namespacesWith(view, label.Namespace) {
		if r.pods.Has(view, antrea.PodsWith(namespace, label.Pod)) {
			return stale.Verdict{State: stale.Live}
		}
	}
	return exportGone(export, "no Pod has the labels "+export.Offers.Name)
}

// hasPodsSpelled reports whether some Pods have exactly that label string. That is so for nearly
// every export, and spares each sweep their parsing.
func (r *Role) hasPodsSpelled(view mirror.View, label string) bool {
	pods := antrea.PodsNamedBy(label)
	namespace, exists := r.namespaces.Named(view, "", pods.Namespace)
	return exists && namespace.LabelOf(pods) == label && r.pods.Has(view, pods)
}

// namespacesWith names the namespaces that some release would describe by these labels.
func (r *Role) namespacesWith(view mirror.View, wanted labels.Set) []string {
	var names []string
	if name, named := wanted[corev1.LabelMetadataName]; named {
		// Through v2.4, Antrea adds the name label to a namespace that lacks it.
		namespace, exists := r.namespaces.Named(view, "", name)
		if !exists {
			return nil
		}
		withNameLabel := labels.Merge(labels.Set{corev1.LabelMetadataName: name}, namespace.Labels)
		if labels.Equals(wanted, withNameLabel) {
			names = append(names, name)
		}
		return names
	}
	if !r.namespaces.Has(view, antrea.Unnamed) {
		return nil
	}
	for namespace := range r.namespaces.All(view) {
		if labels.Equals(wanted, namespace.Labels) {
			names = append(names, namespace.Name)
		}
	}
	return names
}

// exportGone returns the verdict that deletes an export. That is expected for a restored export, because a
// rebuilt cluster that reuses an ID gets back all that its predecessor exported.
func exportGone(export *antrea.RemoteExport, message string) stale.Verdict {
	verdict := stale.Gone(export, message)
	verdict.Expected = export.Restored
	return verdict
}

func notUnderstood(err error) stale.Verdict {
	return stale.Verdict{State: stale.Foreign, Reason: report.ReasonNotUnderstood, Message: err.Error()}
}
