package leader

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// merged is what Antrea's leader controller would make of some exports.
type merged struct {
	// source is the first export that Antrea follows. It is nil if there is none, so that no import is owed.
	source *antrea.Export
	// content is what the import must have. It is nil if the exports do not say.
	content *antrea.Content
	// tolerated is the content of the exports that Antrea may or may not have merged. It is never wrong to have that.
	tolerated []*antrea.Content
	// obstacle is why the import must not be written, or nil.
	obstacle *stale.Obstacle
}

// merge works out the import with that key. The group is as antrea.GroupOf finds it, in the order of the names.
func merge(key mirror.Key, group []*antrea.Export) merged {
	switch antrea.Kind(key.Kind) {
	case antrea.KindServiceImport:
		return newServiceGroup(key, group).mergePorts()
	case antrea.KindEndpoints:
		return newServiceGroup(key, group).mergeAddresses()
	}
	return mergeSole(key, group)
}

// mergeSole is for a policy or a ClusterInfo, whose import is a copy of its sole export.
// A terminating export does not count: Antrea never finishes deleting one of a policy's two.
func mergeSole(key mirror.Key, group []*antrea.Export) (m merged) {
	exports := 0
	for _, export := range group {
		if export.Terminating() {
			continue
		}
		exports++
		switch {
		case export.Content == nil || export.Offers != key:
		case m.source == nil:
			m.source = export
			m.content = export.Content
		default:
			m.tolerated = append(m.tolerated, export.Content)
		}
	}
	if exports > 1 {
		m.obstacle = severalPolicyExports
	}
	return m
}

// changes lists what is certainly wrong with the content of an import, which may be nil.
// OnlyLacks reports whether that is nothing but addresses that it lacks.
func (m merged) changes(kind antrea.Kind, actual *antrea.Content) (changes []diff.Change, onlyLacks bool) {
	if m.content == nil {
		return nil, false
	}
	if kind == antrea.KindEndpoints {
		var has, tolerated antrea.Subsets
		if actual != nil {
			has = actual.Subsets
		}
		for _, content := range m.tolerated {
			tolerated = append(tolerated, content.Subsets...)
		}
		return antrea.AddressChanges(has, m.content.Subsets, tolerated)
	}
	isActual := func(content *antrea.Content) bool { return len(antrea.ImportChanges(kind, actual, content)) == 0 }
	if slices.ContainsFunc(m.tolerated, isActual) {
		return nil, false
	}
	return antrea.ImportChanges(kind, actual, m.content), false
}
