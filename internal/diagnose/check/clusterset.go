package check

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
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
	exports      []*antrea.Export
	exportsNamed map[string]*antrea.Export
	imports      map[mirror.Key]*antrea.Import
	importsNamed map[string]*antrea.Import
	// offering has the exports behind each import, but for those of labels.
	offering map[mirror.Key][]*antrea.Export
	// policies has the imports that have a policy's spec, sorted by name.
	policies []*antrea.Import
	// joined has the creation of each member's announce.
	joined map[string]time.Time
	// joining has the members for which Antrea has yet to begin its work.
	joining sets.Set[string]
	network
	asked func() requests

	// deadContexts has the context that is taken for that of each member in maintenance, if it does not answer.
	deadContexts map[string]string

	// ofMemberController is set if all that is known is what one member's controller has in its caches.
	ofMemberController bool
}

func index(set *survey.Set) *clusterSet {
	c := &clusterSet{
		Set:       set,
		contexts:  map[string][]*survey.Member{},
		statuses:  map[string]report.Member{},
		announced: sets.New[string](),
		joined:    map[string]time.Time{},
	}
	c.asked = sync.OnceValue(c.findRequests)
	for _, m := range set.Members {
		c.contexts[m.ID] = append(c.contexts[m.ID], m)
	}
	if c.readable() {
		c.indexLeader()
	}
	c.ids = sets.List(sets.KeySet(c.contexts).Union(sets.KeySet(c.statuses)).Delete(""))
	c.joining = sets.New(filter(c.ids, c.isNewAndUnready)...)
	c.indexNetwork()
	return c
}

func (c *clusterSet) indexLeader() {
	// A controller does this all the time, and growing the maps would be most of the work.
	exports, imports := len(c.Leader.Exports), len(c.Leader.Imports)
	c.exports = make([]*antrea.Export, 0, exports)
	c.exportsNamed = make(map[string]*antrea.Export, exports)
	c.imports = make(map[mirror.Key]*antrea.Import, imports)
	c.importsNamed = make(map[string]*antrea.Import, imports)
	c.offering = make(map[mirror.Key][]*antrea.Export, imports)

	for _, status := range c.Leader.Report.Members {
		c.statuses[status.ClusterID] = status
	}
	for _, announce := range c.Leader.Announces {
		if !announce.Terminating() {
			c.announced.Insert(announce.ClusterID)
			c.joined[announce.ClusterID] = announce.Created
		}
	}
	for _, export := range c.Leader.Exports {
		c.exportsNamed[export.Name] = export
		if export.Terminating() {
			continue
		}
		c.exports = append(c.exports, export)
		if export.Kind != antrea.KindLabelIdentity {
			c.offering[export.Offers] = append(c.offering[export.Offers], export)
		}
	}
	for _, imported := range c.Leader.Imports {
		c.importsNamed[imported.Name] = imported
		if imported.Terminating() {
			continue
		}
		c.imports[imported.Needs] = imported
		if policyOf(imported.Content) != nil {
			c.policies = append(c.policies, imported)
		}
	}
	slices.SortFunc(c.policies, func(a, b *antrea.Import) int { return cmp.Compare(a.Name, b.Name) })
}

// wasCompared reports whether the member's rules have judged it by its leader.
func wasCompared(m *survey.Member) bool {
	return m.ID != "" && m.Report != nil && m.Report.LeaderReachable
}

// compared returns the members that were compared with the leader.
func (c *clusterSet) compared() (members []*survey.Member) {
	for _, m := range c.Members {
		if c.readable() && wasCompared(m) {
			members = append(members, m)
		}
	}
	return members
}

// timeToJoin is generous. Antrea begins to export and import 10 to 30 s after a ClusterSet appears.
const timeToJoin = time.Minute

// isJoining reports whether Antrea has yet to begin its work on a member that is new.
func (c *clusterSet) isJoining(id string) bool { return c.joining.Has(id) }

func (c *clusterSet) isNewAndUnready(id string) bool {
	if m := c.contextOf(id); m != nil {
		isNew := m.Cluster.Now().Sub(m.ClusterSet.Created) < timeToJoin
		return isNew && !m.ClusterSet.Ready
	}
	return c.announced.Has(id) && c.Leader.Cluster.Now().Sub(c.joined[id]) < timeToJoin
}

// everywhere returns the one cell that stands for a Service or a policy on every member.
func everywhere(subject target) []memberTarget {
	if subject == (target{}) {
		return nil
	}
	return []memberTarget{{subject, everyMember}}
}

func (c *clusterSet) onOtherMembers(subject target, except string) (cells []memberTarget) {
	if subject == (target{}) {
		return nil
	}
	for _, id := range c.ids {
		if id != except {
			cells = append(cells, memberTarget{subject, id})
		}
	}
	return cells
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

func isHeld(status report.Member) bool { return status.State == report.MemberHeld }
