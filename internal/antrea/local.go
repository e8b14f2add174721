package antrea

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	mcs "sigs.k8s.io/mcs-api/pkg/apis/v1alpha1"

	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// ImportedPrefix begins the name of an imported Service, Endpoints or ACNP.
const ImportedPrefix = "antrea-mc-"

// LongestImportableName is the length of the longest name that still names a Service with ImportedPrefix before it.
const LongestImportableName = validation.DNS1035LabelMaxLength - len(ImportedPrefix)

const (
	importedServiceMark = "multicluster.antrea.io/imported-service"
	importedACNPMark    = "multicluster.antrea.io/imported-acnp"
)

// Local is an object on a member, of a kind that Antrea makes there.
type Local struct {
	kube.Meta
	// Marked is set if the object itself shows that Antrea made it, or mcgc in its stead.
	Marked bool
	// Headless is set for a ServiceImport of that type, for which DNS does not answer with its address.
	Headless bool
	// Edited and LabelID are a LabelIdentity's. Antrea's policy engine ignores one that is changed in place.
	Edited  bool
	LabelID uint32
	// Digest covers the ports, subsets, ClusterInfo or policy.
	Digest Digest
	// Policy is set for a policy that has a spec.
	Policy *Policy
	// Routing is set for a ServiceImport, and for a Service, Endpoints or ClusterInfoImport that is Marked.
	Routing *Routing

	// These take a word each, because a member may have 100,000 LabelIdentities.
	createdUnix int64
	editor      unique.Handle[string]
}

// Routing is the part of an imported object that decides where traffic goes. Each kind has one of the fields.
type Routing struct {
	Ports       Ports
	Subsets     Subsets
	ClusterInfo *ClusterInfo
	// Mirroring goes with Subsets.
	Mirroring Mirroring

	// ip is set for a Service and a ServiceImport.
	ip string
	// A Service may have misroutes too. misrouteChanges has the field behind each of them.
	misroutes       Misroutes
	misrouteChanges []diff.Change
}

// Created is the object's creationTimestamp.
func (l *Local) Created() time.Time { return time.Unix(l.createdUnix, 0) }

// Editor is the latest field manager, unless that is Antrea or mcgc.
func (l *Local) Editor() string { return l.editor.Value() }

// IP is a Service's ClusterIP, or a ServiceImport's addresses joined by commas.
func (l *Local) IP() string {
	if l.Routing == nil {
		return ""
	}
	return l.Routing.ip
}

// Misroutes returns what is wrong with an imported Service, its ports aside.
func (l *Local) Misroutes() Misroutes {
	if l.Routing == nil {
		return nil
	}
	return l.Routing.misroutes
}

// RuleNames returns the names of a policy's rules.
func (l *Local) RuleNames() []string { return orZero(l.Policy).RuleNames }

// Content is a text that changes with all that is compared, and when the object is made anew.
func (l *Local) Content() string {
	return fmt.Sprint(l.UID, l.Digest, l.IP(), l.Headless, l.Misroutes(), l.RuleNames(), l.LabelID, l.Edited)
}

type localJSON struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     json.RawMessage   `json:"spec"`
	Subsets  json.RawMessage   `json:"subsets"`
	Status   json.RawMessage   `json:"status"`
}

// serviceSpecJSON is the spec of a Service or a ServiceImport.
type serviceSpecJSON struct {
	Type      string   `json:"type,omitempty"`
	Ports     Ports    `json:"ports"`
	ClusterIP string   `json:"clusterIP,omitempty"`
	IPs       []string `json:"ips,omitempty"`
}

// Services is the Services that are annotated as imported, or have the name of one.
func Services(member *kube.Cluster) mirror.Of[*Local] {
	resource := kube.Core("Service", "services")
	return prefixedLocals(member, resource, importedServiceMark, func(l *Local, full *localJSON) {
		spec := orZero(parse[importedServiceJSON](full.Spec))
		l.Digest = spec.Ports.Digest()
		misroutes := misroutesOf(&spec)
		l.Routing = &Routing{
			Ports:           spec.Ports,
			ip:              spec.ClusterIP,
			misroutes:       misroutes,
			misrouteChanges: misroutes.changes(&spec),
		}
	})
}

// Endpoints is the Endpoints that are annotated as imported, or have the name of such.
func Endpoints(member *kube.Cluster) mirror.Of[*Local] {
	resource := kube.Core("Endpoints", "endpoints")
	return prefixedLocals(member, resource, importedServiceMark, func(l *Local, full *localJSON) {
		subsets := orZero(parse[Subsets](full.Subsets))
		l.Routing = &Routing{Subsets: subsets.withoutRepeats(), Mirroring: mirroringOf(&full.Metadata, subsets)}
		l.Digest = l.Routing.Subsets.Digest()
	})
}

// Addresses is Endpoints with their content, for showing.
type Addresses struct {
	kube.Meta
	Subsets Subsets
}

// EndpointAddresses is all Endpoints. They are large, so narrow it to one.
func EndpointAddresses(member *kube.Cluster) mirror.Of[*Addresses] {
	collection := kube.Collection{Resource: kube.Core("Endpoints", "endpoints"), Cluster: member}
	return mirror.Define(collection, func(full *localJSON) *Addresses {
		return &Addresses{kube.MetaOf(&full.Metadata), orZero(parse[Subsets](full.Subsets))}
	})
}

// ServiceImports is all ServiceImports. Other tools write them too.
func ServiceImports(member *kube.Cluster) mirror.Of[*Local] {
	resource := multiclusterServices(mcs.ServiceImportKindName, mcs.ServiceImportPluralName)
	collection := kube.Collection{Resource: resource, Cluster: member, EmptyIfUnserved: true}
	return mirror.Define(collection, trimServiceImport)
}

func trimServiceImport(full *localJSON) *Local {
	managedByUs := func(entry metav1.ManagedFieldsEntry) bool { return isOurs(entry.Manager) }
	l := localOf(&full.Metadata, slices.ContainsFunc(full.Metadata.ManagedFields, managedByUs))
	spec := orZero(parse[serviceSpecJSON](full.Spec))
	l.Digest = spec.Ports.Digest()
	l.Routing = &Routing{Ports: spec.Ports, ip: strings.Join(slices.Compact(spec.IPs), ",")}
	l.Headless = spec.Type == string(mcs.Headless)
	return l
}

// ACNPs is the Antrea ClusterNetworkPolicies that are annotated as imported, or have the name of one.
func ACNPs(member *kube.Cluster) mirror.Of[*Local] {
	resource := policyResource(PolicyKind, "clusternetworkpolicies")
	return prefixedLocals(member, resource, importedACNPMark, func(l *Local, full *localJSON) {
		l.Policy = policyIn(&full.Metadata, full.Spec)
		if l.Policy != nil {
			l.Digest = l.Policy.Digest
			l.Policy.Status = policyStatusIn(&full.Metadata, full.Status)
		}
	})
}

// ClusterInfoImports is the ClusterInfoImports in Antrea's namespace.
func ClusterInfoImports(member *kube.Cluster, namespace string) mirror.Of[*Local] {
	resource := multicluster("ClusterInfoImport", "clusterinfoimports")
	return locals(member, namespace, resource, always, func(l *Local, full *localJSON) {
		l.Routing = &Routing{ClusterInfo: new(orZero(parse[ClusterInfo](full.Spec)))}
		l.Digest = l.Routing.ClusterInfo.Digest()
	})
}

// LabelIdentities is all LabelIdentities.
func LabelIdentities(member *kube.Cluster) mirror.Of[*Local] {
	resource := multicluster("LabelIdentity", "labelidentities")
	return locals(member, "", resource, always, func(l *Local, full *localJSON) {
		l.LabelID = orZero(parse[labelJSON](full.Spec)).ID
		l.Edited = full.Metadata.Generation > 1
	})
}

// locals defines a collection of Locals. It calls read, if there is one, for the objects that are marked as Antrea's.
func locals(
	member *kube.Cluster, namespace string, resource kube.Resource,
	marked func(*metav1.ObjectMeta) bool, read func(*Local, *localJSON),
) mirror.Of[*Local] {
	collection := kube.Collection{Resource: resource, Cluster: member, Namespace: namespace}
	return mirror.Define(collection, func(full *localJSON) *Local {
		l := localOf(&full.Metadata, marked(&full.Metadata))
		if l.Marked && read != nil {
			read(l, full)
		}
		return l
	})
}

// prefixedLocals defines a collection of the objects that have the mark as an annotation, or the name of such a one.
func prefixedLocals(
	member *kube.Cluster, resource kube.Resource, mark string, read func(*Local, *localJSON),
) mirror.Of[*Local] {
	isMarked := func(meta *metav1.ObjectMeta) bool { return metav1.HasAnnotation(*meta, mark) }
	isPrefixed := func(name string) bool { return strings.HasPrefix(name, ImportedPrefix) }
	collection := locals(member, "", resource, isMarked, read)
	collection.MayPass = func(meta *metav1.ObjectMeta) bool { return isMarked(meta) || isPrefixed(meta.Name) }
	return collection.Where(func(l *Local) bool { return l.Marked || isPrefixed(l.Name) })
}

func localOf(meta *metav1.ObjectMeta, marked bool) *Local {
	return &Local{
		Meta:        kube.MetaOf(meta),
		Marked:      marked,
		createdUnix: meta.CreationTimestamp.Unix(),
		editor:      unique.Make(editor(meta)),
	}
}

func multiclusterServices(kind, plural string) kube.Resource {
	return kube.Resource{
		Kind:     kind,
		Group:    mcs.GroupName,
		Plural:   plural,
		Versions: []string{"v1alpha1", "v1beta1"},
		Advice:   kube.Advice{Missing: advice.Missing},
	}
}

func always(*metav1.ObjectMeta) bool { return true }
