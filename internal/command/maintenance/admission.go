package maintenance

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// keepDrainedLabel is on the admission policy that keeps an export drained through Antrea's rewrites, and on its binding.
const keepDrainedLabel = "mcgc/admission=keep-drained"

// warnOfPodAddresses says what still lets traffic through while Pods are replaced. Under ClusterIP nothing does.
func (r *Run) warnOfPodAddresses(ctx context.Context) {
	var onPods, onOnePod []string
	for _, m := range r.preview.Members {
		facts := r.order.Facts(m.ClusterID)
		onPods = append(onPods, facts.OnPods...)
		onOnePod = append(onOnePod, facts.OnOnePod...)
	}
	if len(onPods) == 0 {
		return
	}

	lack := lackOfAdmissionPolicy(ctx, r.controller.Cluster)
	switch {
	case lack != "":
		r.preview.Warnings = append(r.preview.Warnings, report.Warning{
			Reason: report.NoAdmissionPolicy,
			Message: "each new Pod of " + nameFirstFew(onPods) + " gets traffic for a moment, " +
				"unless mcgc's admission policy prevents that; " + lack,
		})
	case len(onOnePod) > 0:
		r.podNote = "If the only Pod of " + nameFirstFew(onOnePod) + " goes before the next is ready, " +
			"the next gets traffic for a moment"
		r.preview.Note(r.podNote)
	}
}

// lackOfAdmissionPolicy is empty if the leader has both the policy and its binding.
func lackOfAdmissionPolicy(ctx context.Context, leader *kube.Cluster) string {
	policies := keepDrained(leader, "MutatingAdmissionPolicy", "mutatingadmissionpolicies")
	bindings := keepDrained(leader, "MutatingAdmissionPolicyBinding", "mutatingadmissionpolicybindings")
	for _, collection := range []*kube.Collection{policies, bindings} {
		view := mirror.Direct{}.Read(ctx, []*kube.Collection{collection})
		err := view.Err(collection)
		switch {
		case errors.Is(err, kube.ErrNotServed):
			return "the leader does not serve MutatingAdmissionPolicy"
		case err != nil:
			return "it is not known whether that is installed: " + err.Error()
		case len(view.Objects(collection)) == 0:
			return "to install it, upgrade the leader's Helm release, or apply manifests/keep-drained"
		}
	}
	return ""
}

func keepDrained(leader *kube.Cluster, kind, plural string) *kube.Collection {
	collection := kube.Collection{
		Resource: kube.Resource{
			Kind:     kind,
			Group:    "admissionregistration.k8s.io",
			Plural:   plural,
			Versions: []string{"v1", "v1beta1", "v1alpha1"},
		},
		Cluster:  leader,
		Selector: keepDrainedLabel,
	}
	toMeta := func(full *metav1.ObjectMeta) *kube.Meta { return new(kube.MetaOf(full)) }
	return mirror.DefineByMetadata(collection, toMeta).Collection
}
