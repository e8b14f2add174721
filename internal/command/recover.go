package command

import (
	"cmp"
	"context"
	"fmt"
	"os"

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
	cluster, err := connect(kube.ReadOnly(), o.Role)
	if err != nil {
		return err
	}
	asMember := o.Role.MemberOptions()
	asMember.Leader, err = kubeconfig.LoadLeader(o.Role)
	if err != nil {
		return err
	}
	ctx, limit := withTimeLimit(ctx, o.Timeout)
	defer limit.release()

	progress := newProgress()
	progress.show("reading the policies")
	var leader recovery.Leader
	leader.Cluster, leader.Namespace, leader.Err = member.New(cluster, asMember).Leader(ctx)
	found, err := recovery.Read(ctx, cluster, leader)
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
	if warning := found.Warning(); warning != "" {
		fmt.Fprintln(os.Stderr, display.Text(warning))
	}
	fmt.Fprintln(os.Stderr, found.Summary())
	return nil
}
