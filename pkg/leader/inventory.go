package leader

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// Inventory is what the rules have seen on the leader.
type Inventory struct {
	// Readable is set if all of the rest could be read. It is empty otherwise.
	Readable  bool
	Announces []*antrea.Announce
	Exports   []*antrea.Export
	Imports   []*antrea.Import
}

// Inventory returns what the rules have seen. Pass it the view of the latest sweep.
func (r *Role) Inventory(view mirror.View) Inventory {
	if view.Err(r.announces.Collection, r.exports.Collection, r.imports.Collection) != nil {
		return Inventory{}
	}
	return Inventory{
		Readable:  true,
		Announces: slices.Collect(r.announces.All(view)),
		Exports:   slices.Collect(r.exports.All(view)),
		Imports:   slices.Collect(r.imports.All(view)),
	}
}
