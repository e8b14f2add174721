package antrea

import (
	"strings"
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
	Offers           mirror.Key
	Created, Written time.Time
	Restored         bool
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
	return mirror.Define(exportsIn(leader, namespace), trimExport)
}

func exportsIn(leader *kube.Cluster, namespace string) kube.Collection {
	return kube.Collection{Resource: multicluster("ResourceExport", "resourceexports"), Cluster: leader, Namespace: namespace}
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
		Created:   full.Metadata.CreationTimestamp.Time,
		Written:   lastWrite(&full.Metadata),
		Restored:  metav1.HasAnnotation(full.Metadata, RestoredMark),
	}
}

// ProtectsMember reports whether the export must outlive its member. Antrea deletes
// every export with a member's ID along with the announce, so the member stays.
func (e *Export) ProtectsMember() bool { return !e.Terminating() && (e.Keep || !e.Kind.FromMember()) }

// Protected is the key that the exports which protect a member provide.
func Protected(clusterID string) mirror.Key { return ownKey("protected", clusterID) }

// Keys returns what the export provides.
func (e *Export) Keys() []mirror.Key {
	keys := append(make([]mirror.Key, 0, 2), e.Offers)
	if e.Kind.FromMember() {
		keys = append(keys, FromAnyMember)
	}
	if e.ProtectsMember() {
		keys = append(keys, Protected(e.ClusterID))
	}
	return keys
}

// Witness is an export as members see it: a sign that an import is, or soon will be, there.
type Witness struct{ Export }

// Witnesses is the exports in the leader's namespace.
func Witnesses(leader *kube.Cluster, namespace string) mirror.Of[*Witness] {
	return mirror.Define(exportsIn(leader, namespace), func(full *exportJSON) *Witness { return &Witness{*trimExport(full)} })
}

// Keys returns what the export's import justifies on a member.
func (w *Witness) Keys() []mirror.Key {
	switch {
	case w.Terminating():
		return nil
	case w.Kind == KindLabelIdentity: // the leader names the import after the last part of the export's name
		return []mirror.Key{KeyOf(w.Kind, "", w.Name[strings.LastIndex(w.Name, "-")+1:])}
	}
	return []mirror.Key{w.Offers}
}
