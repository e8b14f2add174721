package recovery

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// Leader is where the exports belong. Cluster is nil if there is no way to it, and Err then says why.
type Leader struct {
	Cluster   *kube.Cluster
	Namespace string
	Err       error
}

// Recovery is the exports that would give the leader what it lacks.
type Recovery struct {
	// LeaderErr is why the leader could not be read. Every policy then has an entry.
	LeaderErr error
	// Entries is sorted by policy. Those that the member no longer has come last.
	Entries []Entry
}

// Entry is an export of one policy.
type Entry struct {
	Export *antrea.PolicyManifest
	// Why is sentences for the person who applies it.
	Why []string
	// Doubtful is set if the export may be worse than what the leader has.
	Doubtful bool
}

// Former is the last version of a policy that the member once had.
type Former struct {
	Policy *antrea.Policy
	Ended  time.Time
	// IsLost is set if the leader is known to have lost it. Otherwise it may have been revoked.
	IsLost bool
}

// Read compares a member's policies with the leader, and the former ones, which are by name.
// It fails only if the member's cannot be read.
func Read(ctx context.Context, member *kube.Cluster, leader Leader, former map[string]Former) (*Recovery, error) {
	policies := antrea.ACNPs(member)
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{policies.Collection})
	if err := view.Err(policies.Collection); err != nil {
		return nil, err
	}

	plan := planner{
		Comparer:  &Comparer{Policies: policies.Collection, Leader: leader.Cluster},
		namespace: leader.Namespace,
	}
	recovery := &Recovery{LeaderErr: leader.Err}
	if leader.Cluster != nil {
		recovery.LeaderErr = plan.readLeader(ctx)
	}
	plan.leaderIsUnknown = recovery.LeaderErr != nil

	byName := func(a, b *antrea.Local) int { return cmp.Compare(a.Name, b.Name) }
	for _, local := range slices.SortedFunc(policies.All(view), byName) {
		name, isImported := strings.CutPrefix(local.Name, antrea.ImportedPrefix)
		if isImported && local.Policy != nil {
			recovery.Entries = append(recovery.Entries, plan.entriesFor(name, local.Policy)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(former)) {
		if _, isHere := policies.Named(view, "", antrea.ImportedPrefix+name); !isHere {
			recovery.Entries = append(recovery.Entries, plan.entriesForFormer(name, former[name])...)
		}
	}
	return recovery, nil
}

func (p *planner) readLeader(ctx context.Context) error {
	imports := antrea.Imports(p.Leader, p.namespace)
	exports := antrea.PolicyExports(p.Leader, p.namespace)
	imports.NeedsNamespace = true
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{imports.Collection, exports.Collection})
	if err := view.Err(imports.Collection, exports.Collection); err != nil {
		return err
	}
	p.Learn(ctx)

	p.imports = map[string]*antrea.Policy{}
	for imported := range imports.All(view) {
		if imported.Kind == antrea.KindACNP && imported.Content != nil {
			p.imports[imported.Needs.Name] = imported.Content.Policy
		}
	}
	p.exports = map[string][]*antrea.PolicyExport{}
	for export := range exports.All(view) {
		p.takeName(export.Name)
		if export.Manifest != nil {
			policy := export.Manifest.Spec.Name
			p.exports[policy] = append(p.exports[policy], export)
		}
	}
	return nil
}

// Summary says in one sentence what was found.
func (r *Recovery) Summary() string {
	doubtful := 0
	for _, entry := range r.Entries {
		if entry.Doubtful {
			doubtful++
		}
	}
	if len(r.Entries) == 0 {
		return "This member has no policy that the leader lacks."
	}
	return fmt.Sprintf("Exports to apply on the leader: %d. Commented out: %d.", len(r.Entries)-doubtful, doubtful)
}
