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

// heedMarks has the rules spare what a keep mark on another object covers: a
// Namespace's, an imported Service's or a ServiceExport's. The engine sees to an object's own.
func (r *Role) heedMarks(rules []stale.Rule, leader *link) []stale.Rule {
	for i := range rules {
		rule := &rules[i]
		bearers := []*kube.Collection{r.namespaces.Collection}
		switch rule.Dependents {
		case r.acnps.Collection, r.labelIdentities.Collection: // they are in no namespace
			continue
		case r.endpoints.Collection, r.serviceImports.Collection:
			bearers = append(bearers, r.services.Collection)
		}
		for _, bearer := range bearers {
			if !slices.Contains(rule.Sources, bearer) { // a mark needs fresh proof too
				rule.Sources, rule.Optional = append(slices.Clip(rule.Sources), bearer), append(slices.Clip(rule.Optional), bearer)
			}
		}

		judge, exports := rule.Judge, leader != nil && rule.Dependents == leader.exports.Collection
		rule.Judge = func(view mirror.View, subject kube.Object) stale.Verdict {
			verdict := judge(view, subject)
			if verdict.State != stale.Stale || subject.Metadata().Terminating() {
				return verdict
			}
			cover := r.coverOfLocal
			if exports {
				cover = r.coverOfExport
			}
			if why := cover(view, subject); why != "" {
				verdict.State, verdict.Reason, verdict.Message, verdict.Steps = stale.Protected, "Keep", verdict.Message+", but "+why, nil
			}
			return verdict
		}
	}
	return rules
}

// coverOfLocal says why an object on the member is to be left alone, or is empty.
func (r *Role) coverOfLocal(view mirror.View, subject kube.Object) string {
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
		if service, exists := r.services.Named(view, object.Namespace, serviceName); exists && service.Marked && service.Keep {
			return service.String() + " is marked " + kube.KeepMark
		}
	}
	return r.coverOfNamespace(view, object.Namespace)
}

// coverOfExport says why an export, or the slot for one, is to be left alone, or is empty.
func (r *Role) coverOfExport(view mirror.View, subject kube.Object) string {
	var source mirror.Key
	switch subject := subject.(type) {
	case *antrea.Witness:
		source = subject.Offers
	case *slot:
		source = subject.source
	}
	switch antrea.Kind(source.Kind) {
	case antrea.KindServiceImport, antrea.KindEndpoints:
		if wish, exists := r.serviceExports.Named(view, source.Namespace, source.Name); exists && wish.Keep {
			return wish.String() + " is marked " + kube.KeepMark
		}
	case antrea.KindLabelIdentity:
		label, _ := antrea.ParseLabel(source.Name) // one that does not parse is never stale
		return r.coverOfNamespace(view, label.Namespace[corev1.LabelMetadataName])
	case antrea.KindClusterInfo:
		return r.coverOfNamespace(view, r.options.Namespace)
	}
	return r.coverOfNamespace(view, source.Namespace)
}

func (r *Role) coverOfNamespace(view mirror.View, name string) string {
	if name != "" && slices.Contains(strings.Split(r.options.SkipNamespaces, ","), name) {
		return "namespace " + name + " is in --skip-namespaces"
	}
	if view.Err(r.namespaces.Collection) != nil {
		return "" // noteUnseenMarks says so
	}
	if namespace, exists := r.namespaces.Named(view, "", name); exists && namespace.Keep {
		return "namespace " + name + " is marked " + kube.KeepMark
	}
	return ""
}

func (r *Role) noteUnseenMarks(view mirror.View, sweep *report.Report) {
	if view.Forbidden(r.namespaces.Collection) {
		sweep.Note(kube.KeepMark + " on a Namespace is not seen: " + view.Err(r.namespaces.Collection).Error())
	}
}
