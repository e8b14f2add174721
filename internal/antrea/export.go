package antrea

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

// RestoredMark is the annotation on an export that mcgc has put back.
const RestoredMark = "mcgc/restored"

// ExportFinalizers is Antrea's finalizer on exports, in its present spelling
// and in that of v2.1 and earlier.
var ExportFinalizers = []string{"resourceexport.antrea.io/finalizer", "resourceexport.finalizers.antrea.io"}

// Export is a ResourceExport: something that a member or an admin offers.
type Export struct {
	kube.Meta
	ClusterID string
	Kind      Kind
	// Offers is the key of the import that this export backs.
	Offers   mirror.Key
	Written  time.Time
	Restored bool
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
	Spec     ExportSpec        `json:"spec"`
}

// Exports is the exports in the leader's namespace.
func Exports(leader *kube.Cluster, namespace string) mirror.Of[*Export] {
	return mirror.Define(kube.Collection{Resource: multicluster("ResourceExport", "resourceexports"), Cluster: leader, Namespace: namespace}, trimExport)
}

func trimExport(full *exportJSON) *Export {
	spec := &full.Spec
	imported := spec.Kind
	if imported == KindService {
		imported = KindServiceImport
	}
	return &Export{
		Meta:      kube.MetaOf(&full.Metadata),
		ClusterID: kube.Shared(spec.ClusterID),
		Kind:      kube.Shared(spec.Kind),
		Offers:    identify(imported, full.Metadata.Name, spec.Namespace, spec.Name, spec.LabelIdentity.NormalizedLabel),
		Written:   lastWrite(&full.Metadata),
		Restored:  metav1.HasAnnotation(full.Metadata, RestoredMark),
	}
}

// Shields reports whether the export must outlive its member. Antrea deletes
// every export with a member's ID along with the announce, so the member stays.
func (e *Export) Shields() bool { return !e.Terminating() && (e.Keep || !e.Kind.FromMember()) }

// Shield is the key that the exports which shield a member provide.
func Shield(clusterID string) mirror.Key { return ownKey("shield", clusterID) }

// Keys returns what the export provides.
func (e *Export) Keys() []mirror.Key {
	if e.Shields() {
		return []mirror.Key{e.Offers, Shield(e.ClusterID)}
	}
	return []mirror.Key{e.Offers}
}
