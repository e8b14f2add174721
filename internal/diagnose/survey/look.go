package survey

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/recheck"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// membersAtOnce bounds the memory: a member's objects are dropped once it is judged.
const membersAtOnce = 8

// Look reads and judges every cluster, side by side. After a second look, the
// reports have only the differences that both have seen.
func (s *Survey) Look(ctx context.Context) {
	var leaders []*Leader
	var members []func()
	for _, set := range s.Sets {
		if set.Leader != nil {
			set.Leader.prepare()
			leaders = append(leaders, set.Leader)
		}
		for _, m := range set.Members {
			hasLeader := set.Leader != nil && m.LeaderNamespace == ""
			if hasLeader || m.ID == "" {
				members = append(members, func() { m.look(ctx, set.Leader) })
			}
		}
	}

	countOne := s.counter("reading", len(leaders)+len(members))
	var leaderLooks sync.WaitGroup
	for _, l := range leaders {
		leaderLooks.Go(func() {
			l.look(ctx)
			countOne()
		})
	}
	var memberLooks errgroup.Group
	memberLooks.SetLimit(membersAtOnce)
	for _, look := range members {
		memberLooks.Go(func() error {
			look()
			countOne()
			return nil
		})
	}
	_ = memberLooks.Wait() // the reports have the errors
	leaderLooks.Wait()
}

// Reports returns those of the latest look.
func (s *Set) Reports() (reports []*report.Report) {
	if s.Leader != nil {
		reports = append(reports, s.Leader.Report)
	}
	for _, m := range s.Members {
		if m.Report != nil {
			reports = append(reports, m.Report)
		}
	}
	return reports
}

// dryRunOf returns the engine that judges a participant at each look.
func (p *Participant) dryRunOf(role stale.Role, reader stale.Reader) *stale.Engine {
	engine := &stale.Engine{Options: p.Engine, Role: role, Reader: reader}
	engine.DryRun = true
	return engine
}

func (l *Leader) prepare() {
	if l.shared == nil {
		l.shared = &shared{
			cluster:   l.Cluster,
			byToken:   l.ViaMember != nil,
			imports:   antrea.Imports(l.Cluster, l.Namespace),
			exports:   antrea.DetailedExports(l.Cluster, l.Namespace),
			announces: antrea.Announces(l.Cluster, l.Namespace),
		}
		l.engine = l.dryRunOf(leader.New(l.Cluster, l.AsLeader), leaderReader{l.shared})
	}
	l.shared.read = make(chan struct{})
}

func (l *Leader) look(ctx context.Context) {
	sh := l.shared
	// The announces come last, so that long lists do not add to a member's silence.
	collections := []*kube.Collection{sh.imports.Collection, sh.exports.Collection, sh.announces.Collection}
	sh.view = sh.view.Relist(ctx, collections)
	close(sh.read)
	l.Report = recheck.Lasting(l.engine.Sweep(ctx).Report, l.Report)
	l.Readable = sh.view.Err(collections...) == nil
	l.Announces = slices.Collect(sh.announces.All(sh.view))
	l.Imports = slices.Collect(sh.imports.All(sh.view))
	l.Exports = nil
	for export := range sh.exports.All(sh.view) {
		l.Exports = append(l.Exports, &export.Export)
	}
	if l.ViaMember == nil {
		l.readSettings(ctx)
	}
}

// look takes a nil leader for a cluster that has no ClusterSet.
func (m *Member) look(ctx context.Context, l *Leader) {
	if m.engine == nil {
		options := m.AsMember
		var reader stale.Reader = mirror.Direct{}
		if l != nil {
			options.LeaderCluster = l.Cluster
			reader = l.shared
		}
		m.role = member.New(m.Cluster, options)
		m.engine = m.dryRunOf(m.role, reader)
	}
	result := m.engine.Sweep(ctx)
	if result.View != nil {
		m.Inventory = m.role.Inventory(*result.View)
		m.FollowUp = m.role.FollowUp(*result.View, result.Report)
	}
	m.Report = recheck.Lasting(result.Report, m.Report)
	if l != nil {
		<-l.shared.read
		m.readSetup(ctx, slices.Collect(l.shared.imports.All(l.shared.view)))
	}
}
