package leader

import (
	"cmp"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/heartbeat"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// member is a cluster ID and the objects that carry it. Its Meta has the ID as
// name, and the UID of the announce that counts, if there is one.
type member struct {
	kube.Meta
	announces []*antrea.Announce
	// exports are those of member kinds that are not terminating.
	exports      []*antrea.Export
	lastExported time.Time
	// protectedBy names the first of the exports that must outlive the member.
	protectedBy string

	// announce is the most recently heard one. It is terminating only if all of them are.
	announce *antrea.Announce
	// lastRecorded is the last sign of life that the objects show. lastHeard is
	// that, or a later one that this role has seen.
	lastRecorded, lastHeard time.Time
	liveness                heartbeat.Liveness

	inMaintenance bool
	// undrainedAt is when it was last undrained while it was silent, or zero.
	undrainedAt time.Time
}

// silence is how long the member has not been heard. Now is the server's time.
func (m *member) silence(now time.Time) time.Duration { return now.Sub(m.lastHeard) }

// leaving reports whether someone has deleted the member's announce.
func (m *member) leaving() bool { return m.announce != nil && m.announce.Terminating() }

// isPreferredAnnounce reports whether a, rather than b, should stand for their member. An announce that is not
// terminating wins, then the more recently heard one, then the first by name.
func isPreferredAnnounce(a, b *antrea.Announce) bool {
	if a.Terminating() != b.Terminating() {
		return b.Terminating()
	}
	if order := a.LastSignOfLife().Compare(b.LastSignOfLife()); order != 0 {
		return order > 0
	}
	return a.Name < b.Name
}

// roster is the announces and exports of one view, grouped into members.
type roster struct {
	view    mirror.View
	members []*member
	// rest is what belongs to no member, and the exports that are already deleted.
	rest []kube.Object
}

func (r roster) byID() map[string]*member {
	members := make(map[string]*member, len(r.members))
	for _, m := range r.members {
		members[m.Name] = m
	}
	return members
}

// rosterFunc returns the roster of a view.
type rosterFunc func(mirror.View) roster

// rosters returns a function that builds a view's roster, and reuses the last one while the view is the same.
func (r *Role) rosters() rosterFunc {
	var last *roster
	return func(view mirror.View) roster {
		if last == nil || !last.view.Same(view, r.exports.Collection, r.announces.Collection, r.orders.Collection) {
			last = new(r.roster(view))
		}
		return *last
	}
}

func (r *Role) roster(view mirror.View) roster {
	var members []*member
	var rest []kube.Object
	byID := map[string]*member{}
	of := func(id string) *member {
		if byID[id] == nil {
			byID[id] = &member{Meta: kube.Meta{Name: id}}
			members = append(members, byID[id])
		}
		return byID[id]
	}

	protectors := map[string]string{}
	for export := range r.exports.All(view) {
		if export.ProtectsMember() {
			firstSoFar := cmp.Or(protectors[export.ClusterID], export.Name)
			protectors[export.ClusterID] = min(firstSoFar, export.Name)
		}
		if export.ClusterID == "" || !export.Kind.FromMember() || export.Terminating() {
			rest = append(rest, export)
			continue
		}
		m := of(export.ClusterID)
		m.exports = append(m.exports, export)
		if export.Written.After(m.lastExported) {
			m.lastExported = export.Written
			m.lastRecorded = export.Written
		}
	}
	for announce := range r.announces.All(view) {
		if announce.ClusterID == "" {
			rest = append(rest, announce)
			continue
		}
		m := of(announce.ClusterID)
		m.announces = append(m.announces, announce)
		if m.announce == nil || isPreferredAnnounce(announce, m.announce) {
			m.announce = announce
			m.UID = announce.UID
			m.lastRecorded = announce.LastSignOfLife()
		}
	}
	for _, m := range members {
		m.protectedBy = protectors[m.Name]
		m.inMaintenance = r.inMaintenance(view, m.Name)
		m.undrainedAt = r.undrainedAt(view, m.Name)
		m.liveness = r.heartbeats.byMember[m.Name].After(m.announce, view.Now)
		m.lastHeard = m.liveness.LastHeard(m.lastRecorded, view.Now)
	}
	return roster{view, members, rest}
}

// objects returns the member's announces and exports. The first is the one that stands for the member in a report.
func (m *member) objects() []*kube.Meta {
	objects := make([]*kube.Meta, 0, len(m.announces)+len(m.exports))
	first := 0
	for i, announce := range m.announces {
		objects = append(objects, &announce.Meta)
		if announce == m.announce {
			first = i
		}
	}
	for i, export := range m.exports {
		objects = append(objects, &export.Meta)
		if m.announce == nil && export.Name < objects[first].Name {
			first = i
		}
	}
	objects[0], objects[first] = objects[first], objects[0]
	return objects
}

func (m *member) exportMetas() []*kube.Meta {
	metas := make([]*kube.Meta, len(m.exports))
	for i, export := range m.exports {
		metas[i] = &export.Meta
	}
	return metas
}

// knownMembers names all who have an announce, an export or an order.
func (r *Role) knownMembers(view mirror.View) sets.Set[string] {
	known := sets.New[string]()
	for export := range r.exports.All(view) {
		if export.Kind.FromMember() {
			known.Insert(export.ClusterID)
		}
	}
	for announce := range r.announces.All(view) {
		known.Insert(announce.ClusterID)
	}
	if view.Err(r.orders.Collection) == nil {
		for order := range r.orders.All(view) {
			known.Insert(order.ClusterID)
		}
	}
	return known
}

// chooseMembers checks the names that an operator has typed.
func (r *Role) chooseMembers(known sets.Set[string], named []string, all bool) (sets.Set[string], error) {
	known.Delete("")
	for _, id := range named {
		if len(known) == 0 {
			return nil, fmt.Errorf("there is no member %q: namespace %s has no members at all", id, r.options.Namespace)
		}
		if !known.Has(id) {
			members := display.FirstFew(sets.List(known), 20)
			return nil, fmt.Errorf("there is no member %q; the members are: %s", id, members)
		}
	}
	if all {
		return known, nil
	}
	return sets.New(named...), nil
}
