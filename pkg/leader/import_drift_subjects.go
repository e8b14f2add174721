package leader

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// driftSubjects returns the imports that may be outdated, and a slot for each that is absent. It goes through
// the exports once and compares digests, so that a look at a healthy leader merges nothing.
func (r *Role) driftSubjects(view mirror.View) (subjects []kube.Object) {
	imports := slices.Collect(r.imports.All(view))
	comparisons := make(map[mirror.Key]*comparison, len(imports))
	for _, imported := range imports {
		switch {
		case !antrea.IsMerged(imported.Needs) || imported.Terminating():
		case comparisons[imported.Needs] != nil: // a copy under another name
			subjects = append(subjects, imported)
		default:
			comparisons[imported.Needs] = &comparison{imported: imported}
		}
	}

	absent := sets.New[mirror.Key]()
	for export := range r.exports.All(view) {
		if export.Content == nil && export.Serving == nil {
			continue // it says nothing of what its import should have
		}
		if c := comparisons[export.Offers]; c != nil {
			c.add(export)
		} else if antrea.IsMerged(export.Offers) {
			absent.Insert(export.Offers)
		}
	}

	for _, c := range comparisons {
		if c.mayDiffer() {
			subjects = append(subjects, c.imported)
		}
	}
	return append(subjects, r.slotsFor(view, absent)...)
}

// comparison is an import, and what its exports have shown so far.
type comparison struct {
	imported *antrea.Import
	// addresses has the digest of each export of kind Endpoints.
	addresses []antrea.Digest
	differs   bool
}

func (c *comparison) add(export *antrea.Export) {
	switch {
	case c.imported.Content == nil:
		c.differs = true
	case export.Serving != nil:
		c.addresses = append(c.addresses, export.Serving.Digest)
	case !c.imported.Content.IsCopyOf(export.Content):
		c.differs = true
	}
}

func (c *comparison) mayDiffer() bool {
	return c.differs || len(c.addresses) > 0 && antrea.DigestOfUnion(c.addresses) != c.imported.Content.Digest
}

// slotsFor has a slot for each of the keys whose import is owed. Of two Services whose imports
// would share a name, the same one gets it at every look, and for both kinds.
func (r *Role) slotsFor(view mirror.View, keys sets.Set[mirror.Key]) (slots []kube.Object) {
	claimed := sets.New[string]()
	for _, key := range slices.SortedFunc(maps.Keys(keys), compareKeys) {
		source := r.merge(view, key).source
		if source == nil || claimed.Has(source.ImportName()) {
			continue
		}
		place := kube.Meta{Collection: r.imports.Collection, Namespace: source.Namespace, Name: source.ImportName()}
		claimed.Insert(place.Name)
		slots = append(slots, &importSlot{Meta: place, key: key})
	}
	return slots
}

func compareKeys(a, b mirror.Key) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
}
