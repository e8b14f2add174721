package member

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// applyKeepMarks has the rules spare an object if a keep mark on another object applies to it: on its Namespace,
// its imported Service or its ServiceExport. The engine checks the mark on the object itself.
func (r *Role) applyKeepMarks(rules []stale.Rule, leader *leaderConn) []stale.Rule {
	for i := range rules {
		rule := &rules[i]
		markSources := []*kube.Collection{r.namespaces.Collection}
		switch rule.Dependents {
		case r.acnps.Collection, r.labelIdentities.Collection: // they are in no namespace
			continue
		case r.endpoints.Collection, r.serviceImports.Collection:
			markSources = append(markSources, r.services.Collection)
		}
		for _, source := range markSources {
			if !slices.Contains(rule.Sources, source) { // a mark needs fresh proof too
				rule.Sources = append(slices.Clip(rule.Sources), source)
				rule.Optional = append(slices.Clip(rule.Optional), source)
			}
		}

		judge := rule.Judge
		judgesExports := leader != nil && rule.Dependents == leader.exports.Collection
		rule.Judge = func(view mirror.View, subject kube.Object) stale.Verdict {
			verdict := judge(view, subject)
			if verdict.State != stale.Stale || subject.Metadata().Terminating() {
				return verdict
			}
			keepReason := r.keepReasonOfLocal
			if judgesExports {
				keepReason = r.keepReasonOfExport
			}
			if why := keepReason(view, subject); why != "" {
				verdict.State = stale.Protected
				verdict.Reason = report.ReasonKeep
				verdict.Message += ", but " + why
				verdict.Steps = nil
			}
			return verdict
		}
	}
	return rules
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
		if view.Err(r.services.Collection) != nil {
			break // the rule for Services reports that
		}
		service, exists := r.services.Named(view, object.Namespace, serviceName)
		if exists && service.Marked && service.Keep {
			return service.String() + " is marked " + kube.KeepMark
		}
	}
	return r.keepReasonOfNamespace(view, object.Namespace)
}

// keepReasonOfExport says why an export, or the slot for one, is to be left alone, or is empty.
func (r *Role) keepReasonOfExport(view mirror.View, subject kube.Object) string {
	var source mirror.Key
	switch subject := subject.(type) {
	case *antrea.RemoteExport:
		source = subject.Offers
	case *slot:
		source = subject.source
	}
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
	if name != "" && slices.Contains(strings.Split(r.options.SkipNamespaces, ","), name) {
		return "namespace " + name + " is in --skip-namespaces"
	}
	if view.Err(r.namespaces.Collection) != nil {
		return "" // noteForbiddenNamespaces says so
	}
	if namespace, exists := r.namespaces.Named(view, "", name); exists && namespace.Keep {
		return "namespace " + name + " is marked " + kube.KeepMark
	}
	return ""
}

func (r *Role) noteForbiddenNamespaces(view mirror.View, sweep *report.Report) {
	if view.Forbidden(r.namespaces.Collection) {
		sweep.Note(kube.KeepMark + " on a Namespace is not seen: " + view.Err(r.namespaces.Collection).Error())
	}
}
