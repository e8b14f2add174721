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

// exportRules judges the member's own exports, which are on the leader.
func (r *Role) exportRules(leader *leaderConn) []stale.Rule {
	type judgeFunc func(mirror.View, *antrea.Export) stale.Verdict
	newRule := func(name string, judge judgeFunc, sources ...*kube.Collection) stale.Rule {
		judgeExport := func(view mirror.View, export *antrea.RemoteExport) stale.Verdict {
			return judge(view, &export.Export)
		}
		rule := stale.NewRule(name, leader.exports, judgeExport, sources...)
		rule.Hints = []*kube.Collection{leader.exports.Collection}
		rule.Subjects = func(view mirror.View) (exports []kube.Object) {
			for export := range leader.exports.Under(view, antrea.OwnedBy(leader.ClusterID)) {
				exports = append(exports, export)
			}
			return exports
		}
		return rule
	}
	services := newRule("service-export", r.serviceExport,
		r.serviceExports.Collection, r.ownServices.Collection, r.readySlices.Collection)
	services.Optional = []*kube.Collection{r.readySlices.Collection}
	return []stale.Rule{
		services,
		newRule("cluster-info-export", r.clusterInfoExport, r.gateways.Collection),
		newRule("label-export", r.labelExport, r.pods.Collection, r.namespaces.Collection),
	}
}

// serviceExport judges the exports of a Service. It also reports the exports of a kind that no rule understands.
func (r *Role) serviceExport(view mirror.View, export *antrea.Export) stale.Verdict {
	switch export.Kind {
	case antrea.KindService, antrea.KindEndpoints:
	case antrea.KindClusterInfo, antrea.KindLabelIdentity, antrea.KindACNP:
		return stale.Verdict{}
	default:
		return notUnderstood(antrea.UnknownKind(export.Kind))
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
func (r *Role) restoredWithoutService(view mirror.View, export *antrea.Export, source *antrea.ServiceExport) bool {
	if !export.Restored || !source.LacksService() {
		return false
	}
	return r.desiredExportOf(view, source.Namespace, source.Name).refusal != ""
}

func (r *Role) clusterInfoExport(view mirror.View, export *antrea.Export) stale.Verdict {
	switch {
	case export.Kind != antrea.KindClusterInfo:
		return stale.Verdict{}
	case len(view.Objects(r.gateways.Collection)) == 0:
		return exportGone(export, "this cluster has no Gateway in namespace "+r.options.Namespace)
	}
	return stale.Verdict{State: stale.Live}
}

func (r *Role) labelExport(view mirror.View, export *antrea.Export) stale.Verdict {
	if export.Kind != antrea.KindLabelIdentity {
		return stale.Verdict{}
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
func exportGone(export *antrea.Export, message string) stale.Verdict {
	verdict := stale.Gone(export, message)
	verdict.Expected = export.Restored
	return verdict
}

func notUnderstood(err error) stale.Verdict {
	return stale.Verdict{State: stale.Foreign, Reason: report.ReasonNotUnderstood, Message: err.Error()}
}
