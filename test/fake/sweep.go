package fake

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// Run runs a subtest on a fake clock.
func Run(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// Engine has the command line's defaults, but no grace.
func Engine(role stale.Role) *stale.Engine {
	return &stale.Engine{Role: role, Reader: mirror.Direct{}, Options: stale.Options{MaxDeletePercent: 50, Concurrency: 4}}
}

// LeaderOptions evict after five minutes, and park nothing.
func LeaderOptions() leader.Options {
	return leader.Options{Namespace: LeaderNamespace, StaleAfter: 5 * time.Minute, MaxDeletePercent: 50}
}

// MemberOptions lead to the given leader, or to none if that is nil.
func MemberOptions(hub *Server) member.Options {
	if hub == nil {
		return member.Options{}
	}
	return member.Options{Settle: 15 * time.Minute, Leader: Config(hub.Name, hub)}
}

// Finding is what a report says of one object.
type Finding struct {
	ID, Rule        string
	Outcome         report.Outcome
	Reason, Message string
}

// Is returns a finding about the object.
func (o Object) Is(rule string, outcome report.Outcome, reason, message string) Finding {
	return Finding{o.ID(), rule, outcome, reason, message}
}

// IDs returns the objects' IDs, sorted.
func IDs(objects ...Object) (ids []string) {
	for _, o := range objects {
		ids = append(ids, o.ID())
	}
	slices.Sort(ids)
	return ids
}

// Listed returns the IDs that a report lists with the outcome, sorted.
func Listed(sweep *report.Report, outcome report.Outcome) (ids []string) {
	for _, f := range sweep.Findings {
		if f.Outcome == outcome {
			ids = append(ids, id(f.Kind, f.Namespace, f.Name))
		}
	}
	slices.Sort(ids)
	return ids
}

// Findings returns all that a report says of objects.
func Findings(sweep *report.Report) (findings []Finding) {
	for _, f := range sweep.Findings {
		findings = append(findings, Finding{id(f.Kind, f.Namespace, f.Name), f.Rule, f.Outcome, f.Reason, f.Message})
	}
	return findings
}

// Expect asserts that a sweep had no error and exactly these findings, and that
// every object which they do not call deleted has survived.
func Expect(t *testing.T, sweep *report.Report, want []Finding, servers ...*Server) {
	t.Helper()
	assert.Empty(t, sweep.Errors)
	assert.ElementsMatch(t, want, Findings(sweep))

	var wantDeleted, deleted []string
	for _, f := range want {
		if f.Outcome == report.Deleted {
			wantDeleted = append(wantDeleted, f.ID)
		}
	}
	for _, server := range servers {
		deleted = append(deleted, server.Deleted()...)
	}
	assert.ElementsMatch(t, wantDeleted, deleted, "what the servers lost")
}

// Versions returns the resource version of every object, by ID.
func Versions(servers ...*Server) map[string]string {
	versions := map[string]string{}
	for _, s := range servers {
		s.mu.Lock()
		for id, o := range s.objects {
			versions[id] = o.ResourceVersion
		}
		s.mu.Unlock()
	}
	return versions
}

// Changed returns the IDs of all that was made, written or removed between two calls of Versions, sorted.
func Changed(before, after map[string]string) (ids []string) {
	for _, id := range sets.List(sets.KeySet(before).Union(sets.KeySet(after))) {
		if before[id] != after[id] {
			ids = append(ids, id)
		}
	}
	return ids
}
