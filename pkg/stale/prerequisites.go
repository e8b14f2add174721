package stale

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// prerequisite names an object in a verdict's After: one that is to go,
// or with no UID, one that is to be made or repaired.
type prerequisite struct {
	key
	uid types.UID
}

func prerequisiteOf(object *kube.Meta) prerequisite { return prerequisite{keyOf(object), object.UID} }

// prerequisites says which of the subjects provides each prerequisite of the others. It leaves
// out the subjects that have prerequisites themselves, so that none can wait in a circle.
func prerequisites(subjects []*subject) map[prerequisite]*subject {
	providers := map[prerequisite]*subject{}
	for _, s := range subjects {
		for _, object := range s.After {
			providers[prerequisiteOf(object)] = nil
		}
	}
	if len(providers) == 0 {
		return nil
	}
	for _, s := range subjects {
		if len(s.After) > 0 {
			continue
		}
		for _, write := range s.writes((*Write).isReady) {
			provided, provides := write.provides()
			if _, isWanted := providers[provided]; provides && isWanted {
				providers[provided] = s
			}
		}
	}
	return providers
}

func (w *Write) provides() (_ prerequisite, provides bool) {
	if w.removes() {
		return prerequisiteOf(w.Object), true
	}
	// A delete that does not remove its object leaves it to its finalizers.
	return prerequisite{key: keyOf(w.Object)}, !w.deletes()
}

// block finds the subjects, among those that are due, that must wait for something which this sweep will not do.
func block(subjects []*subject) {
	providers := prerequisites(subjects)
	lacksProvider := func(object *kube.Meta) bool { return providers[prerequisiteOf(object)] == nil }
	for _, s := range subjects {
		if at := slices.IndexFunc(s.After, lacksProvider); at >= 0 {
			s.phase = blocked
			s.why = goesAfter(s.After[at]).Error()
		} else if s.anyWrite((*Write).reported) && !s.anyWrite((*Write).isReady) {
			s.phase = blocked
		}
	}
}

// attemptsBefore returns the attempts that provide the subject's prerequisites, in the order of its After.
func (e *Engine) attemptsBefore(s *subject, providers map[prerequisite]*subject) (_ []*attempt, allStarted bool) {
	var attempts []*attempt
	for _, object := range s.After {
		provider := providers[prerequisiteOf(object)]
		if provider == nil || provider.phase != writing {
			return nil, false
		}
		attempts = append(attempts, e.attempts[keyOf(provider.record)])
	}
	return attempts, true
}

func goesAfter(object *kube.Meta) error {
	switch {
	case object.UID != "":
		return waiting{fmt.Errorf("it goes once %s is gone", object)}
	case object.ResourceVersion != "":
		return waiting{fmt.Errorf("it waits until %s is repaired", object)}
	}
	return waiting{fmt.Errorf("it waits until %s is made", object)}
}
