package antrea

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// This file reads objects of any of Antrea's kinds, as the history has them.

// SubjectOf names the Service that an object belongs to, or with no namespace, the policy or the member.
func SubjectOf(kind, namespace, name string, object []byte) types.NamespacedName {
	switch kind {
	case AnnounceKind:
		return types.NamespacedName{Name: strings.TrimPrefix(name, AnnounceName(""))}
	case "ServiceImport": // it has the Service's own name
		return types.NamespacedName{Namespace: namespace, Name: name}
	case "ResourceExport", "ResourceImport":
		spec := orZero(parse[struct{ Spec ExportSpec }](object)).Spec
		if spec.Kind == KindACNP || spec.Kind == KindClusterInfo {
			spec.Namespace = ""
		}
		return types.NamespacedName{Namespace: spec.Namespace, Name: spec.Name}
	}
	return types.NamespacedName{Namespace: namespace, Name: strings.TrimPrefix(name, ImportedPrefix)}
}

// WithLaterVersions lets a policy be put back after an upgrade has ended the version in which it was saved.
func WithLaterVersions(resource kube.Resource) kube.Resource {
	if resource.Kind == PolicyKind {
		resource.Versions = slices.Compact(append(resource.Versions, policyResource("", "").Versions...))
	}
	return resource
}
