package antrea

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	mcs "sigs.k8s.io/mcs-api/pkg/apis/v1alpha1"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

// ImportedPrefix begins the name of an imported Service, Endpoints or ACNP.
const ImportedPrefix = "antrea-mc-"

const (
	importedServiceMark = "multicluster.antrea.io/imported-service"
	importedACNPMark    = "multicluster.antrea.io/imported-acnp"
	fieldManager        = "antrea-mc-controller"
)

// Local is an object on a member, of a kind that Antrea makes there.
type Local struct {
	kube.Meta
	// Marked is set if the object itself shows that Antrea made it.
	Marked  bool
	Created time.Time
}

// Services is the Services that are annotated as imported.
func Services(member *kube.Cluster) mirror.Of[*Local] {
	return locals(member, "", kube.Core("Service", "services"), annotated(importedServiceMark)).Where(isMarked)
}

// Endpoints is the Endpoints that are annotated as imported, and those that
// the API server would delete along with an imported Service.
func Endpoints(member *kube.Cluster) mirror.Of[*Local] {
	return locals(member, "", kube.Core("Endpoints", "endpoints"), annotated(importedServiceMark)).
		Where(func(l *Local) bool { return l.Marked || strings.HasPrefix(l.Name, ImportedPrefix) })
}

// ServiceImports is all ServiceImports. Other tools write them too.
func ServiceImports(member *kube.Cluster) mirror.Of[*Local] {
	imports := locals(member, "", multiclusterServices(mcs.ServiceImportKindName, mcs.ServiceImportPluralName), func(meta *metav1.ObjectMeta) bool {
		return slices.ContainsFunc(meta.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == fieldManager })
	})
	imports.EmptyIfUnserved = true
	return imports
}

// ACNPs is the Antrea ClusterNetworkPolicies that are annotated as imported.
func ACNPs(member *kube.Cluster) mirror.Of[*Local] {
	resource := kube.Resource{Kind: "ClusterNetworkPolicy", Group: "crd.antrea.io", Plural: "clusternetworkpolicies", Versions: []string{"v1beta1", "v1alpha1"}}
	return locals(member, "", resource, annotated(importedACNPMark)).Where(isMarked)
}

// ClusterInfoImports is the ClusterInfoImports in Antrea's namespace.
func ClusterInfoImports(member *kube.Cluster, namespace string) mirror.Of[*Local] {
	return locals(member, namespace, multicluster("ClusterInfoImport", "clusterinfoimports"), always)
}

// LabelIdentities is all LabelIdentities.
func LabelIdentities(member *kube.Cluster) mirror.Of[*Local] {
	return locals(member, "", multicluster("LabelIdentity", "labelidentities"), always)
}

// Gateways is the Gateways in Antrea's namespace.
func Gateways(member *kube.Cluster, namespace string) mirror.Of[*Local] {
	return locals(member, namespace, multicluster("Gateway", "gateways"), always)
}

func locals(member *kube.Cluster, namespace string, resource kube.Resource, marked func(*metav1.ObjectMeta) bool) mirror.Of[*Local] {
	return mirror.DefineByMetadata(kube.Collection{Resource: resource, Cluster: member, Namespace: namespace}, func(full *metav1.ObjectMeta) *Local {
		return &Local{Meta: kube.MetaOf(full), Marked: marked(full), Created: full.CreationTimestamp.Time}
	})
}

func multiclusterServices(kind, plural string) kube.Resource {
	return kube.Resource{Kind: kind, Group: mcs.GroupName, Plural: plural, Versions: []string{"v1alpha1", "v1beta1"}, Advice: kube.Advice{Missing: advice.Missing}}
}

func annotated(mark string) func(*metav1.ObjectMeta) bool {
	return func(meta *metav1.ObjectMeta) bool { return metav1.HasAnnotation(*meta, mark) }
}

func always(*metav1.ObjectMeta) bool { return true }

func isMarked(l *Local) bool { return l.Marked }
