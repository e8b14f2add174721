package antrea

import (
	"encoding/json"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// DrainedMark is the annotation on an Endpoints export whose addresses mcgc has
// marked not ready. Its value is the announce's DrainMark at that time.
const DrainedMark = "mcgc/drained"

// OrderedMark stands beside DrainedMark on an export that is drained by an operator's order.
// Its value is the namespace that has the order.
const OrderedMark = "mcgc/drained-by-order"

// AnyDrained is the index key of every drained export.
var AnyDrained = internalKey("drained", "")

// AnyDrainedByOrder is the key that every export with OrderedMark provides.
var AnyDrainedByOrder = internalKey("any drained by order", "")

// DrainedByOrder is the key that a member's exports with OrderedMark provide.
func DrainedByOrder(clusterID string) mirror.Key { return internalKey("drained by order", clusterID) }

// DrainedByOrderIn is the key that those of them provide whose order is in that namespace.
func DrainedByOrderIn(namespace, clusterID string) mirror.Key {
	key := DrainedByOrder(clusterID)
	key.Kind += " in"
	key.Namespace = namespace
	return key
}

func (e *Export) isDrainedByOrder() bool {
	return e.Serving != nil && e.Serving.ByOrder && !e.Terminating()
}

// Serving is the content of an Endpoints export.
type Serving struct {
	Subsets Subsets
	Digest  Digest
	// ByOrder is set only along with Drained.
	Drained, ByOrder bool
	// OrderNamespace is from OrderedMark.
	OrderNamespace string
	// LastSign is from DrainedMark, and zero if that does not parse.
	LastSign time.Time
}

// servingOf returns nil for an export that has no addresses to read.
func servingOf(full *exportJSON) *Serving {
	payload := parse[endpointsJSON](full.Spec.Endpoints)
	if payload == nil || full.Spec.Kind != KindEndpoints {
		return nil
	}
	subsets := payload.Subsets.withoutRepeats()
	serving := &Serving{
		Subsets: subsets,
		Digest:  subsets.Digest(),
		Drained: metav1.HasAnnotation(full.Metadata, DrainedMark),
	}
	if serving.Drained {
		serving.OrderNamespace, serving.ByOrder = full.Metadata.Annotations[OrderedMark]
		serving.LastSign, _ = time.Parse(time.RFC3339, full.Metadata.Annotations[DrainedMark])
	}
	return serving
}

// Drain is the merge patch that takes the traffic off the export's addresses.
func (s *Serving) Drain(lastSign time.Time) json.Marshaler {
	return drainChange(markOf(lastSign), nil, s.Subsets.Drained())
}

// DrainByOrder is Drain with OrderedMark.
func (s *Serving) DrainByOrder(lastSign time.Time, orderNamespace string) json.Marshaler {
	return drainChange(markOf(lastSign), &orderNamespace, s.Subsets.Drained())
}

// Undrain is the merge patch that undoes either.
func (s *Serving) Undrain() json.Marshaler { return drainChange(nil, nil, s.Subsets.Undrained()) }

func markOf(lastSign time.Time) *string { return new(lastSign.UTC().Format(time.RFC3339Nano)) }

func drainChange(drained, ordered *string, subsets Subsets) json.Marshaler {
	return encodeLazily(Change[exportedJSON]{
		Metadata: metadataChange{Annotations: map[string]*string{DrainedMark: drained, OrderedMark: ordered}},
		Spec:     exportedJSON{Endpoints: &endpointsJSON{subsets}},
	})
}

// Undrained returns an export's JSON as it would be without a drain.
func Undrained(export []byte) ([]byte, error) {
	var full exportJSON
	if err := json.Unmarshal(export, &full); err != nil {
		return nil, err
	}
	serving := servingOf(&full)
	if serving == nil || !serving.Drained {
		return export, nil
	}
	change, err := serving.Undrain().MarshalJSON()
	if err != nil {
		return nil, err
	}
	return jsonpatch.MergePatch(export, change)
}
