package antrea

import (
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// RestoredMark is the annotation on an export that mcgc has put back.
const RestoredMark = "mcgc/restored"

// oldExportFinalizer is the spelling of v2.1.0 and earlier. It is the only one that every leader removes.
const oldExportFinalizer = "resourceexport.finalizers.antrea.io"

// ExportFinalizers is Antrea's finalizer on exports, in both spellings.
var ExportFinalizers = []string{"resourceexport.antrea.io/finalizer", oldExportFinalizer}

// Export is a ResourceExport: something that a member or an admin offers.
type Export struct {
	kube.Meta
	ClusterID string
	Kind      Kind
	// Offers is the key of the import that this export backs.
	Offers           mirror.Key
	Created, Written time.Time
	Restored         bool
	// Conflicted is set if the leader's controller says that it cannot merge the export.
	Conflicted bool
	// Acknowledged is set once the leader's controller has written a status. A restore from a backup drops that.
	Acknowledged bool
	// Mislabelled is nil if the source labels agree with the spec. Otherwise it is the key that they give.
	Mislabelled *mirror.Key
	// SpecNamespace is spec.namespace. Offers lacks it for a policy, but the name of the import has it.
	SpecNamespace string
	// Serving is set for an Endpoints export, on the leader.
	Serving *Serving
	// Content is set on the leader for an export of a Service, a ClusterInfo or a policy, if it has any.
	Content *Content
}

// ExportSpec is the part of an export's spec that says what it is.
type ExportSpec struct {
	ClusterID     string `json:"clusterID"`
	Kind          Kind   `json:"kind"`
	Namespace     string `json:"namespace"`
	Name          string `json:"name"`
	LabelIdentity struct {
		NormalizedLabel string `json:"normalizedLabel"`
	} `json:"labelIdentity"`
}

type exportJSON struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		ExportSpec
		Service     json.RawMessage `json:"service"`
		Endpoints   json.RawMessage `json:"endpoints"`
		ClusterInfo json.RawMessage `json:"clusterInfo"`
		Policy      json.RawMessage `json:"clusterNetworkPolicy"`
	} `json:"spec"`
	Status struct {
		Conditions []struct {
			Status metav1.ConditionStatus `json:"status"`
		} `json:"conditions"`
	} `json:"status"`
}

// ports returns the ports of a Service export.
func (full *exportJSON) ports() Ports {
	service := orZero(parse[exportedService](full.Spec.Service))
	return orZero(parse[Ports](service.Spec.Ports))
}

// content returns what the export's import is to have, in the form of an import's content.
func (full *exportJSON) content() *Content {
	switch full.Spec.Kind {
	case KindService:
		if ports := full.ports(); len(ports) > 0 {
			return &Content{Digest: ports.Digest(), Ports: ports}
		}
	case KindClusterInfo:
		return clusterInfoContent(full.Spec.ClusterInfo)
	case KindACNP:
		return policyContent(&full.Metadata, full.Spec.Policy)
	}
	return nil
}

// Exports is the exports in the leader's namespace.
func Exports(leader *kube.Cluster, namespace string) mirror.Of[*Export] {
	return mirror.Define(exportsIn(leader, namespace), func(full *exportJSON) *Export {
		export := trimExport(full)
		export.Serving = servingOf(full)
		export.Content = full.content()
		return &export
	})
}

func exportsIn(leader *kube.Cluster, namespace string) kube.Collection {
	return kube.Collection{
		Resource:  multicluster("ResourceExport", "resourceexports"),
		Cluster:   leader,
		Namespace: namespace,
	}
}

func trimExport(full *exportJSON) Export {
	spec := &full.Spec
	imported := spec.Kind.importedAs()
	label := spec.LabelIdentity.NormalizedLabel
	conditions := full.Status.Conditions
	return Export{
		Meta:      kube.MetaOf(&full.Metadata),
		ClusterID: kube.Shared(spec.ClusterID),
		Kind:      kube.Shared(spec.Kind),
		Offers:    pairingKey(imported, full.Metadata.Name, spec.Namespace, spec.Name, label),
		Created:   full.Metadata.CreationTimestamp.Time,
		Written:   lastWrite(&full.Metadata),
		Restored:  metav1.HasAnnotation(full.Metadata, RestoredMark),

		Conflicted:    len(conditions) > 0 && conditions[0].Status == metav1.ConditionFalse,
		Acknowledged:  len(conditions) > 0,
		Mislabelled:   full.mislabelled(),
		SpecNamespace: kube.Shared(spec.Namespace),
	}
}

// ProtectsMember reports whether the export must outlive its member. Antrea deletes
// every export with a member's ID along with the announce, so the member stays.
func (e *Export) ProtectsMember() bool { return !e.Terminating() && (e.Keep || !e.Kind.FromMember()) }

// Protected is the key that the exports which protect a member provide.
func Protected(clusterID string) mirror.Key { return internalKey("protected", clusterID) }

// FromMember is the key that all of a member's own exports provide.
func FromMember(clusterID string) mirror.Key { return internalKey("from", clusterID) }

// ReadyAt is the key that those Endpoints exports of a Service provide which have the address as ready.
func ReadyAt(endpoints mirror.Key, address Address) mirror.Key {
	endpoints.Kind = "\xff@" + address.IP
	return endpoints
}

// Keys returns what the export provides.
func (e *Export) Keys() []mirror.Key {
	keys := append(make([]mirror.Key, 0, 4), e.Offers)
	if e.Kind.FromMember() {
		keys = append(keys, FromAnyMember, FromMember(e.ClusterID))
	}
	if e.Serving != nil && !e.Terminating() {
		for address := range sets.New(e.Serving.Subsets.Ready()...) {
			keys = append(keys, ReadyAt(e.Offers, address))
		}
	}
	if e.ProtectsMember() {
		keys = append(keys, Protected(e.ClusterID))
	}
	if e.isDrainedByOrder() {
		keys = append(keys, AnyDrainedByOrder, DrainedByOrder(e.ClusterID))
		keys = append(keys, DrainedByOrderIn(e.Serving.OrderNamespace, e.ClusterID))
	}
	return keys
}

// IndexKeys lets the leader find the exports that are merged together, the Endpoints exports of a Service,
// all that are drained, and all of policies.
func (e *Export) IndexKeys() []mirror.Key {
	keys := e.groups()
	switch {
	case e.Kind == KindACNP:
		return append(keys, AnyPolicy)
	case e.Serving == nil || e.Terminating():
		return keys
	case e.Serving.Drained:
		return append(keys, e.Offers, AnyDrained)
	}
	return append(keys, e.Offers)
}
