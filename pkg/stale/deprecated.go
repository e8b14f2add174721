package stale

import (
	"cmp"
	"slices"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// Unit describes a subject that stands for several objects.
//
// Deprecated: set Objects, Owner and Spared on the Verdict.
type Unit struct {
	// Head is the object that findings name when nothing is to be deleted.
	Head *kube.Meta
	// Size is the number of objects.
	Size int
	// Spared reports whether the unit has come back to life.
	Spared func(view mirror.View) bool
}

// modernize moves what a verdict says in deprecated fields to those that replace them.
func (v *Verdict) modernize(subject kube.Object) {
	if unit := v.Unit; unit != nil {
		v.Objects, v.Spared = slices.Repeat([]*kube.Meta{unit.Head}, max(unit.Size, 1)), unit.Spared
	}
	if key := subject.Metadata(); key.Collection == nil {
		v.Owner = cmp.Or(v.Owner, key.Name)
	}
	for i, step := range v.Steps {
		if len(step.Delete)+len(step.Release) == 0 {
			continue
		}
		releases := Release(step.Finalizers, step.Release...)
		for i := range releases {
			releases[i].MayBeDenied = step.MayBeDenied
		}
		v.Steps = slices.Clone(v.Steps) // they are the rule's
		v.Steps[i].Writes = slices.Concat(step.Writes, Delete(step.Delete...), releases)
	}
}
