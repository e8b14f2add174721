package antrea

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

// Witness is an export as members see it: a sign that an import is, or soon will be, there.
type Witness struct {
	Export
	// Own is set for the member's own exports.
	Own *OwnContent
}

// OwnContent is what a member compares in its exports.
type OwnContent struct {
	// Digest covers the ports, the tunnel, or the addresses as they would be without a drain.
	Digest  Digest
	Drained bool
	Editor  string
}

// Witnesses is the exports in the leader's namespace, for the member with that ID.
func Witnesses(leader *kube.Cluster, namespace, clusterID string) mirror.Of[*Witness] {
	return mirror.Define(exportsIn(leader, namespace), func(full *exportJSON) *Witness {
		witness := &Witness{Export: trimExport(full)}
		if witness.ClusterID == clusterID {
			witness.Own = ownContent(full)
		}
		return witness
	})
}

func ownContent(full *exportJSON) *OwnContent {
	own := &OwnContent{Editor: editor(&full.Metadata)}
	switch full.Spec.Kind {
	case KindService:
		own.Digest = orZero(parse[Ports](orZero(parse[exportedService](full.Spec.Service)).Spec.Ports)).Digest()
	case KindEndpoints:
		serving := orZero(servingOf(full))
		if own.Drained = serving.Drained; own.Drained {
			serving.Subsets = serving.Subsets.Undrained()
		}
		own.Digest = serving.Subsets.Digest()
	case KindClusterInfo:
		own.Digest = orZero(parse[Tunnel](full.Spec.ClusterInfo)).Digest()
	}
	return own
}

// PresentFinalizer is the key that exports provide whose finalizer has the present spelling.
var PresentFinalizer = ownKey("present finalizer", "")

// Keys returns what the export's import justifies on a member.
func (w *Witness) Keys() []mirror.Key {
	switch {
	case w.Terminating():
		return nil
	case w.Kind == KindLabelIdentity: // the leader names the import after the last part of the export's name
		return []mirror.Key{KeyOf(w.Kind, "", w.Name[strings.LastIndex(w.Name, "-")+1:])}
	case slices.Contains(w.Finalizers, ExportFinalizers[0]):
		return []mirror.Key{w.Offers, PresentFinalizer}
	}
	return []mirror.Key{w.Offers}
}

// IndexKeys lets a member find its own exports by what they offer.
func (w *Witness) IndexKeys() []mirror.Key {
	if w.Own == nil {
		return nil
	}
	return []mirror.Key{w.Offers}
}
