package antrea

import (
	"encoding/json"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DrainedMark is the annotation on an Endpoints export whose addresses mcgc has
// marked not ready. Its value is the announce's DrainMark at that time.
const DrainedMark = "mcgc/drained"

// AnyDrained is the index key of every drained export.
var AnyDrained = internalKey("drained", "")

// Serving is the content of an Endpoints export.
type Serving struct {
	Subsets Subsets
	Digest  Digest
	Drained bool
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
		serving.LastSign, _ = time.Parse(time.RFC3339, full.Metadata.Annotations[DrainedMark])
	}
	return serving
}

// Drain is the merge patch that takes the traffic off the export's addresses.
func (s *Serving) Drain(lastSign time.Time) json.Marshaler {
	return drainChange(new(lastSign.UTC().Format(time.RFC3339Nano)), s.Subsets.Drained())
}

// Undrain is the merge patch that undoes Drain.
func (s *Serving) Undrain() json.Marshaler { return drainChange(nil, s.Subsets.Undrained()) }

func drainChange(mark *string, subsets Subsets) json.Marshaler {
	return encodeLazily(Change[exportedJSON]{
		Metadata: metadataChange{Annotations: map[string]*string{DrainedMark: mark}},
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
