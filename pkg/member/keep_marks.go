package member

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// keepMarks says which marks on other objects protect a rule's subjects. The engine checks the mark on the
// subject itself. The zero value is for a kind that is in no namespace.
type keepMarks struct {
	// sources have the marks. They need fresh proof too, so a rule stops if it cannot read one.
	sources []*kube.Collection
	// reason says why a subject is to be left alone, or is empty.
	reason func(mirror.View, kube.Object) string
}

// onNamespace is for objects that a mark on their Namespace protects.
func (r *Role) onNamespace() keepMarks {
	return keepMarks{[]*kube.Collection{r.namespaces.Collection}, r.keepReasonOfLocal}
}

// onNamespaceOrService is for objects that a mark on their imported Service protects too.
func (r *Role) onNamespaceOrService() keepMarks {
	return keepMarks{[]*kube.Collection{r.namespaces.Collection, r.services.Collection}, r.keepReasonOfLocal}
}

// onWhatIsExported is for exports, which a mark on their ServiceExport or on its Namespace protects.
func (r *Role) onWhatIsExported() keepMarks {
	return keepMarks{[]*kube.Collection{r.namespaces.Collection}, r.keepReasonOfExport}
}

// addTo returns a rule's sources with those of the marks.
func (k keepMarks) addTo(sources []*kube.Collection) []*kube.Collection {
	isAmongThem := func(source *kube.Collection) bool { return slices.Contains(sources, source) }
	return slices.Concat(sources, slices.DeleteFunc(slices.Clone(k.sources), isAmongThem))
}

// protect turns a stale verdict into a protected one if a mark applies.
func (k keepMarks) protect(view mirror.View, subject kube.Object, verdict stale.Verdict) stale.Verdict {
	if k.reason == nil || verdict.State != stale.Stale || subject.Metadata().Terminating() {
		return verdict
	}
	if why := k.reason(view, subject); why != "" {
		verdict.State = stale.Protected
		verdict.Reason = report.ReasonKeep
		verdict.Message += ", but " + why
		verdict.Steps = nil
	}
	return verdict
}

// keepReasonOfLocal says why an object on the member is to be left alone, or is empty.
func (r *Role) keepReasonOfLocal(view mirror.View, subject kube.Object) string {
	object := subject.Metadata()
	serviceName := object.Name
	switch object.Collection {
	case r.serviceImports.Collection:
		serviceName = antrea.ImportedPrefix + object.Name
		fallthrough
	case r.endpoints.Collection:
		service, exists := r.services.Named(view, object.Namespace, serviceName)
		if exists && service.Marked && service.Keep {
			return service.String() + " is marked " + kube.KeepMark
		}
	}
	return r.keepReasonOfNamespace(view, object.Namespace)
}

// sourceOfExport takes an export, or the slot for one.
func sourceOfExport(subject kube.Object) mirror.Key {
	switch subject := subject.(type) {
	case *antrea.RemoteExport:
		return subject.Offers
	case *slot:
		return subject.source
	}
	return mirror.Key{}
}

// keepReasonOfExport says why an export, or the slot for one, is to be left alone, or is empty.
func (r *Role) keepReasonOfExport(view mirror.View, subject kube.Object) string {
	source := sourceOfExport(subject)
	switch antrea.Kind(source.Kind) {
	case antrea.KindServiceImport, antrea.KindEndpoints:
		serviceExport, exists := r.serviceExports.Named(view, source.Namespace, source.Name)
		if exists && serviceExport.Keep {
			return serviceExport.String() + " is marked " + kube.KeepMark
		}
	case antrea.KindLabelIdentity:
		label, _ := antrea.ParseLabel(source.Name) // one that does not parse is never stale
		return r.keepReasonOfNamespace(view, label.Namespace[corev1.LabelMetadataName])
	case antrea.KindClusterInfo:
		return r.keepReasonOfNamespace(view, r.options.Namespace)
	}
	return r.keepReasonOfNamespace(view, source.Namespace)
}

// keepReasonOfNamespace says why everything in a namespace is to be left alone, or is empty.
func (r *Role) keepReasonOfNamespace(view mirror.View, name string) string {
	if slices.Contains(r.options.SkipNamespaces, name) {
		return "namespace " + name + " is in --skip-namespaces"
	}
	if namespace, exists := r.namespaces.Named(view, "", name); exists && namespace.Keep {
		return "namespace " + name + " is marked " + kube.KeepMark
	}
	return ""
}
