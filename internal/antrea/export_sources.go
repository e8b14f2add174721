package antrea

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	mcs "sigs.k8s.io/mcs-api/pkg/apis/v1alpha1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// ServiceExport is a user's request that a member export a Service.
type ServiceExport struct {
	kube.Meta
	// Invalid is set if Antrea once refused the request, for the reason in Reason.
	// Nothing corrects a status that is outdated, so it proves nothing.
	Invalid bool
	Reason  string
}

// noServiceReasons are the reasons with which Antrea says that it has found nothing to export.
var noServiceReasons = []string{
	"ServiceNotFound", "ServiceWithoutEndpoints",
	"service_not_found", "service_without_endpoints", // as v1.8 spells them
}

// LacksService reports whether Antrea has found nothing to export.
func (e *ServiceExport) LacksService() bool {
	return e.Invalid && slices.Contains(noServiceReasons, e.Reason)
}

// ServiceExports is all ServiceExports.
func ServiceExports(member *kube.Cluster) mirror.Of[*ServiceExport] {
	resource := multiclusterServices(mcs.ServiceExportKindName, mcs.ServiceExportPluralName)
	return mirror.Define(kube.Collection{Resource: resource, Cluster: member}, trimServiceExport)
}

func trimServiceExport(full *mcs.ServiceExport) *ServiceExport {
	export := &ServiceExport{Meta: kube.MetaOf(&full.ObjectMeta)}
	valid := meta.FindStatusCondition(full.Status.Conditions, string(mcs.ServiceExportConditionValid))
	if valid != nil {
		export.Invalid = valid.Status == metav1.ConditionFalse
		export.Reason = valid.Reason
	}
	return export
}

// PodsWith is the key that Pods with exactly these labels provide.
func PodsWith(namespace string, podLabels labels.Set) mirror.Key {
	return mirror.Key{Namespace: namespace, Name: podLabels.String()}
}

// Pods counts the Pods with each set of labels. Every Pod that exists counts for Antrea: host-network,
// finished or terminating.
func Pods(member *kube.Cluster) mirror.Counts {
	collection := kube.Collection{Resource: kube.Core("Pod", "pods"), Cluster: member}
	return mirror.DefineCounts(collection, func(pod *metav1.ObjectMeta) mirror.Key {
		return PodsWith(pod.Namespace, pod.Labels)
	})
}

// Namespace is a Namespace's labels.
type Namespace struct {
	kube.Meta
	Labels labels.Set
	// labelText is the labels as they stand in a label string.
	labelText string
}

// LabelOf is the label string of the namespace's Pods that provide the key.
func (n *Namespace) LabelOf(pods mirror.Key) string { return "ns:" + n.labelText + "&pod:" + pods.Name }

// Unnamed is the key that namespaces without their name as a label provide.
// Kubernetes has added that label to all since 1.21.
var Unnamed = internalKey("unnamed", "")

// Keys returns what the namespace provides.
func (n *Namespace) Keys() []mirror.Key {
	if n.Labels.Has(corev1.LabelMetadataName) {
		return nil
	}
	return []mirror.Key{Unnamed}
}

// Namespaces is all Namespaces.
func Namespaces(member *kube.Cluster) mirror.Of[*Namespace] {
	collection := kube.Collection{Resource: kube.Core("Namespace", "namespaces"), Cluster: member}
	return mirror.DefineByMetadata(collection, func(full *metav1.ObjectMeta) *Namespace {
		return &Namespace{Meta: kube.MetaOf(full), Labels: full.Labels, labelText: labels.Set(full.Labels).String()}
	})
}
