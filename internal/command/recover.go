package command

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/history"
	"github.com/multicluster-gc/mcgc/internal/state/memory"
	"github.com/multicluster-gc/mcgc/internal/state/store"

	"github.com/multicluster-gc/mcgc/internal/antrea/recovery"
	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

// RecoverPolicies prints the policies that a member has and its leader has lost.
func RecoverPolicies(ctx context.Context, o Options) error {
	if err := cmp.Or(
		config.Require(o.Role.Name == member.Name,
			"recover-policies works on a member; leave --role out, and name one with --context"),
		o.validate(),
	); err != nil {
		return err
	}
	cluster, err := connect(ctx, kube.ReadOnly(), o.Role)
	if err != nil {
		return err
	}
	asMember := o.Role.MemberOptions()
	asMember.Leader, err = kubeconfig.LoadLeader(ctx, o.Role)
	if err != nil {
		return err
	}
	ctx, limit := withTimeLimit(ctx, o.Timeout)
	defer limit.release()

	progress := newProgress()
	progress.show("reading the policies")
	var leader recovery.Leader
	leader.Cluster, leader.Namespace, leader.Err = member.New(cluster, asMember).Leader(ctx)
	former, unknown := formerPolicies(ctx, cluster, o.Role)
	found, err := recovery.Read(ctx, cluster, leader, former)
	progress.clear()
	if err != nil {
		return err
	}
	text, err := found.YAML()
	if err != nil {
		return err
	}
	if _, err := os.Stdout.WriteString(text); err != nil {
		return fmt.Errorf("cannot write the policies: %w", err)
	}
	for _, err := range unknown {
		const warning = "Policies that this member no longer has may be left out: "
		fmt.Fprintln(os.Stderr, display.Text(warning+err.Error()+"."))
	}
	if warning := found.Warning(); warning != "" {
		fmt.Fprintln(os.Stderr, display.Text(warning))
	}
	fmt.Fprintln(os.Stderr, found.Summary())
	return nil
}

// formerPolicies returns the last version of each policy that the member's history has, and what could not be read.
func formerPolicies(
	ctx context.Context, cluster *kube.Cluster, role config.Role,
) (map[string]recovery.Former, []error) {
	role, err := besideController(ctx, cluster, role)
	if err != nil {
		return nil, []error{err}
	}
	state := &store.Store{Cluster: cluster, Namespace: role.StateNamespace}
	remembered, memoryErr := memory.NewStore(state, role.AntreaNamespace()).Read(ctx)

	former := map[string]recovery.Former{}
	saved := history.NewStore(state, member.Name, role.AntreaNamespace(), role.KeepHistory)
	unknown, err := saved.Read(ctx, history.Query{OnlyPolicies: true}, func(entry *history.Entry) {
		name := strings.TrimPrefix(entry.Name, antrea.ImportedPrefix)
		policy := antrea.ParseImportedPolicy(entry.Object)
		ended := entry.Time
		if entry.Action == history.InForce { // the controller has yet to see it go
			ended = cluster.Now().UTC()
		}
		// A version and its successor may end within one second, but only the last one ends in a delete.
		winsTie := ended.Equal(former[name].Ended) && entry.Action != history.Overwritten
		isLater := ended.After(former[name].Ended) || winsTie
		if policy != nil && isLater {
			former[name] = recovery.Former{Policy: policy, Ended: ended, IsLost: slices.Contains(remembered.Lost, name)}
		}
	})
	if err := cmp.Or(err, memoryErr); err != nil {
		unknown = append(unknown, err)
	}
	return former, unknown
}
