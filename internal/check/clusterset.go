package check

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/display"
	"github.com/multicluster-gc/mcgc/internal/survey"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// clusterSet is one look at a ClusterSet, indexed. The leader's part is empty unless all of it could be read.
type clusterSet struct {
	*survey.Set
	// ids has every member that the leader or a context knows of, sorted.
	ids       []string
	contexts  map[string][]*survey.Member
	statuses  map[string]report.Member
	announced sets.Set[string]
	// exports leaves out those that are terminating, and so does imports.
	exports      []*antrea.RemoteExport
	exportsNamed map[string]*antrea.RemoteExport
	imports      map[mirror.Key]*antrea.Import
	importsNamed map[string]*antrea.Import
}

func index(set *survey.Set) *clusterSet {
	c := &clusterSet{
		Set:          set,
		contexts:     map[string][]*survey.Member{},
		statuses:     map[string]report.Member{},
		announced:    sets.New[string](),
		exportsNamed: map[string]*antrea.RemoteExport{},
		imports:      map[mirror.Key]*antrea.Import{},
		importsNamed: map[string]*antrea.Import{},
	}
	for _, m := range set.Members {
		c.contexts[m.ID] = append(c.contexts[m.ID], m)
	}
	if c.readable() {
		c.indexLeader()
	}
	c.ids = sets.List(sets.KeySet(c.contexts).Union(sets.KeySet(c.statuses)).Delete(""))
	return c
}

func (c *clusterSet) indexLeader() {
	for _, status := range c.Leader.Report.Members {
		c.statuses[status.ClusterID] = status
	}
	for _, announce := range c.Leader.Announces {
		if !announce.Terminating() {
			c.announced.Insert(announce.ClusterID)
		}
	}
	for _, export := range c.Leader.Exports {
		c.exportsNamed[export.Name] = export
		if !export.Terminating() {
			c.exports = append(c.exports, export)
		}
	}
	for _, imported := range c.Leader.Imports {
		c.importsNamed[imported.Name] = imported
		if !imported.Terminating() {
			c.imports[imported.Needs] = imported
		}
	}
}

func (c *clusterSet) readable() bool { return c.Leader != nil && c.Leader.Readable }

// hasNoClusterSet is true of a cluster that has no ClusterSet, and nothing left of one.
func (c *clusterSet) hasNoClusterSet() bool {
	if c.Leader != nil || c.Members[0].ID != "" {
		return false
	}
	sweep := c.Members[0].Report
	return len(sweep.Errors) == 0 && sweep.Summary[report.Held] == 0
}

// contextOf returns nil unless exactly one context has that member.
func (c *clusterSet) contextOf(id string) *survey.Member {
	if members := c.contexts[id]; len(members) == 1 {
		return members[0]
	}
	return nil
}

func nameOf(m *survey.Member) string { return cmp.Or(m.ID, m.Context) }

func (c *clusterSet) leaderName() string {
	if c.Leader == nil || c.Leader.ViaMember != nil {
		return leader.Name
	}
	return c.Leader.Context
}

func (c *clusterSet) name() string {
	if c.Leader != nil && c.Leader.ClusterSet != nil {
		return c.Leader.ClusterSet.Name
	}
	if len(c.Members) > 0 && c.Members[0].ClusterSet != nil {
		return c.Members[0].ClusterSet.Name
	}
	return ""
}

func (c *clusterSet) clusters() (clusters []Cluster) {
	add := func(participant *survey.Participant, context, id string) {
		clusters = append(clusters, Cluster{
			Context:    context,
			Role:       participant.Role,
			ClusterSet: c.name(),
			ClusterID:  id,
			Server:     participant.Cluster.Server,
			Namespace:  participant.Namespace,
			Controller: participant.Published,
		})
	}
	if l := c.Leader; l != nil && l.ViaMember != nil {
		add(&l.Participant, "", "")
	} else if l != nil {
		add(&l.Participant, l.Context, "")
	}
	for _, m := range c.Members {
		add(&m.Participant, m.Context, m.ID)
	}
	return clusters
}

// failures lists what could not be read. It does not repeat for each member an error that the leader's report has.
func (c *clusterSet) failures() (failures []survey.Failure) {
	add := func(context, message string) {
		failures = append(failures, survey.Failure{Context: context, Message: message})
	}
	leaderErrors := sets.New[string]()
	if c.Leader != nil {
		for _, failure := range c.Leader.Report.Errors {
			leaderErrors.Insert(failure.Message)
			add(c.leaderName(), failure.Message)
		}
	}
	for _, m := range c.Members {
		switch {
		case m.Report != nil:
			for _, failure := range m.Report.Errors {
				if !leaderErrors.Has(failure.Message) {
					add(m.Context, failure.Message)
				}
			}
		case m.Connection.State == survey.Untried:
			add(m.Context, m.Connection.Err.Error()+"; or add the leader's context to --contexts")
		case m.Connection.State == survey.Unreachable:
			add(m.Context, "its leader could not be read, so its imports and exports are not checked")
		}
	}
	return failures
}

func (c *clusterSet) notes() (notes []string) {
	add := func(name string, participant *survey.Participant) {
		if participant.Origin != "" {
			notes = append(notes, name+": "+participant.Origin)
		}
		if participant.Report == nil {
			return
		}
		for _, note := range participant.Report.Notes {
			notes = append(notes, name+": "+note)
		}
		if kept := participant.Report.Summary[report.Protected]; kept > 0 {
			notes = append(notes, name+": "+display.Count(kept, "object")+
				" would be deleted or repaired but for a keep mark; mcgc status names them")
		}
	}
	if l := c.Leader; l != nil {
		add(c.leaderName(), &l.Participant)
		if l.ViaMember != nil {
			notes = append(notes, "the leader is read with the token of "+l.ViaMember.ID+
				", which cannot see what is parked or who has access; add the leader's context to --contexts")
		} else if l.Accounts == nil {
			notes = append(notes, c.leaderName()+
				": its ServiceAccounts cannot be listed, so access that is left over is not noticed")
		}
	}
	for _, m := range c.Members {
		add(m.Context, &m.Participant)
		notes = append(notes, c.connectionNotes(m)...)
	}
	return notes
}

func isHeld(status report.Member) bool { return status.State == report.MemberHeld }
