package leader

import (
	"cmp"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

// member is a cluster ID and the objects that carry it. Its Meta has the ID as
// name, and the UID of the announce that counts, if there is one.
type member struct {
	kube.Meta
	announces []*antrea.Announce
	// exports are those of member kinds that are not terminating.
	exports      []*antrea.Export
	lastExported time.Time
	// shield names the first of the exports that must outlive the member.
	shield string

	// announce is the liveliest one, terminating only if all of them are.
	announce *antrea.Announce
	// lastRecorded is the last sign of life that the objects show. lastHeard is
	// that, or a later one that this role has witnessed.
	lastRecorded, lastHeard time.Time
	hearing                 antrea.Hearing
}

// leaving reports whether someone has deleted the member's announce.
func (m *member) leaving() bool { return m.announce != nil && m.announce.Terminating() }

func livelier(a, b *antrea.Announce) bool {
	if a.Terminating() != b.Terminating() {
		return b.Terminating()
	}
	if order := a.LastSignOfLife().Compare(b.LastSignOfLife()); order != 0 {
		return order > 0
	}
	return a.Name < b.Name
}

// roster groups announces and exports into members. The rest are returned as
// they are: those that belong to no member, and those already deleted.
func (r *Role) roster(view mirror.View) (members []*member, rest []kube.Object) {
	byID := map[string]*member{}
	of := func(id string) *member {
		if byID[id] == nil {
			byID[id] = &member{Meta: kube.Meta{Name: id}}
			members = append(members, byID[id])
		}
		return byID[id]
	}

	shields := map[string]string{}
	for export := range r.exports.All(view) {
		if export.Shields() {
			shields[export.ClusterID] = min(cmp.Or(shields[export.ClusterID], export.Name), export.Name)
		}
		if export.ClusterID == "" || !export.Kind.FromMember() || export.Terminating() {
			rest = append(rest, export)
			continue
		}
		m := of(export.ClusterID)
		m.exports = append(m.exports, export)
		if export.Written.After(m.lastExported) {
			m.lastExported, m.lastRecorded = export.Written, export.Written
		}
	}
	for announce := range r.announces.All(view) {
		if announce.ClusterID == "" {
			rest = append(rest, announce)
			continue
		}
		m := of(announce.ClusterID)
		m.announces = append(m.announces, announce)
		if m.announce == nil || livelier(announce, m.announce) {
			m.announce, m.UID, m.lastRecorded = announce, announce.UID, announce.LastSignOfLife()
		}
	}
	for _, m := range members {
		m.shield = shields[m.Name]
		m.hearing = r.hearings[m.Name].After(m.announce, view.Now)
		m.lastHeard = m.hearing.LastHeard(m.lastRecorded, view.Now)
	}
	return members, rest
}

// head is the object that stands for the member in a report.
func (m *member) head() *kube.Meta {
	if m.announce != nil {
		return &m.announce.Meta
	}
	first := m.exports[0]
	for _, export := range m.exports {
		if export.Name < first.Name {
			first = export
		}
	}
	return &first.Meta
}

func (m *member) exportMetas() []*kube.Meta {
	metas := make([]*kube.Meta, len(m.exports))
	for i, export := range m.exports {
		metas[i] = &export.Meta
	}
	return metas
}
