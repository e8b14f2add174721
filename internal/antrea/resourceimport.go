package antrea

import (
	"cmp"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// Import is a ResourceImport: what the leader hands to every member.
type Import struct {
	kube.Meta
	Kind Kind
	// Needs is the key that an export must offer to back this import.
	Needs   mirror.Key
	Created time.Time
	// Editor is the latest field manager, unless that is Antrea or mcgc.
	Editor string
	// LabelID is zero, and Content nil, unless the import has them.
	LabelID uint32
	Content *Content

	// ready is nil until it is first asked for.
	ready atomic.Pointer[sets.Set[Address]]
}

// ReadyAddresses returns those of an import that has Content. It gathers them once, however many exports ask.
func (i *Import) ReadyAddresses() sets.Set[Address] {
	if i.ready.Load() == nil {
		i.ready.Store(new(sets.New(i.Content.Subsets.Ready()...)))
	}
	return *i.ready.Load()
}

// Content is what an import has for its kind.
type Content struct {
	Digest      Digest
	Type        string
	Ports       Ports
	Subsets     Subsets
	ClusterInfo *ClusterInfo
	Policy      *Policy
	// TargetPorts is Ports, with where each leads. Only DetailedExports keeps them.
	TargetPorts []ExportedPort
}

// clusterSetIP is the type of every ServiceImport that Antrea makes.
const clusterSetIP = "ClusterSetIP"

// IsHeadless reports whether a ServiceImport is to have that type. Antrea gives it to none.
func (c *Content) IsHeadless() bool { return c.Type == "Headless" }

type labelJSON struct {
	Label string `json:"label"`
	ID    uint32 `json:"id"`
}

type importJSON struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Kind          Kind      `json:"kind"`
		Namespace     string    `json:"namespace"`
		Name          string    `json:"name"`
		LabelIdentity labelJSON `json:"labelIdentity"`
		ServiceImport struct {
			Spec json.RawMessage `json:"spec"`
		} `json:"serviceImport"`
		Endpoints   json.RawMessage `json:"endpoints"`
		ClusterInfo json.RawMessage `json:"clusterinfo"`
		Policy      json.RawMessage `json:"clusternetworkpolicy"`
	} `json:"spec"`
}

func (full *importJSON) content() *Content {
	spec := &full.Spec
	switch spec.Kind {
	case KindServiceImport: // a Service cannot be made without ports
		if service := parse[serviceSpecJSON](spec.ServiceImport.Spec); service != nil && len(service.Ports) > 0 {
			return &Content{
				Digest: service.Ports.Digest(),
				Ports:  service.Ports,
				Type:   kube.Shared(cmp.Or(service.Type, clusterSetIP)),
			}
		}
	case KindEndpoints:
		if endpoints := parse[endpointsJSON](spec.Endpoints); endpoints != nil {
			subsets := endpoints.Subsets.withoutRepeats()
			return &Content{Digest: subsets.Digest(), Subsets: subsets}
		}
	case KindClusterInfo:
		return clusterInfoContent(spec.ClusterInfo)
	case KindACNP:
		return policyContent(&full.Metadata, spec.Policy)
	}
	return nil
}

func clusterInfoContent(raw json.RawMessage) *Content {
	info := parse[ClusterInfo](raw)
	if info == nil {
		return nil
	}
	return &Content{Digest: info.Digest(), ClusterInfo: info}
}

func policyContent(meta *metav1.ObjectMeta, spec json.RawMessage) *Content {
	policy := policyIn(meta, spec)
	if policy == nil {
		return nil
	}
	return &Content{Digest: digestOf(fmt.Sprint(policy.Digest, policy.RuleNames)), Policy: policy}
}

// Imports is the imports in the leader's namespace.
func Imports(leader *kube.Cluster, namespace string) mirror.Of[*Import] {
	return mirror.Define(kube.Collection{
		Resource: multicluster("ResourceImport", "resourceimports"), Cluster: leader, Namespace: namespace,
	}, func(full *importJSON) *Import {
		spec := &full.Spec
		return &Import{
			Meta:    kube.MetaOf(&full.Metadata),
			Kind:    kube.Shared(spec.Kind),
			Created: full.Metadata.CreationTimestamp.Time,
			Editor:  editor(&full.Metadata),
			Needs:   pairingKey(spec.Kind, full.Metadata.Name, spec.Namespace, spec.Name, spec.LabelIdentity.Label),
			LabelID: spec.LabelIdentity.ID,
			Content: full.content(),
		}
	})
}

// internalKey returns a key for mcgc's own use. No object can provide it through its spec.kind, because JSON
// never decodes to a string that is not UTF-8.
func internalKey(what, name string) mirror.Key { return mirror.Key{Kind: "\xff" + what, Name: name} }

// FromAnyMember is the key that every export or import of a member kind provides.
var FromAnyMember = internalKey("from a member", "")

// Keys returns what the import justifies on a member. An import of an unknown kind has a key too,
// so that a rule for a new kind can never take it for absent.
func (i *Import) Keys() []mirror.Key {
	if i.Kind.exportedAs().FromMember() {
		return []mirror.Key{i.Backing(), FromAnyMember}
	}
	return []mirror.Key{i.Backing()}
}

// Backing is the key that a RemoteExport provides if it is an export of this import.
func (i *Import) Backing() mirror.Key {
	if i.Kind == KindLabelIdentity { // a LabelIdentity has the import's name, not its label
		return KeyOf(i.Kind, "", i.Name)
	}
	return i.Needs
}

// IndexKeys lets an import that has content be found by what it is of, and all of policies.
func (i *Import) IndexKeys() []mirror.Key {
	if i.Content == nil || i.Terminating() {
		return nil
	}
	if i.Kind == KindACNP {
		return []mirror.Key{i.Needs, AnyPolicy}
	}
	return []mirror.Key{i.Needs}
}
