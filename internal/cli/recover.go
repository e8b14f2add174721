package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/antrea/recovery"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

func newRecoverPolicies(program string) *cobra.Command {
	s := &settings{program: program}
	command := &cobra.Command{
		Use:   "recover-policies",
		Short: "Print the policies that the leader has lost: mcgc recover-policies > policies.yaml",
		Long: `Print the policies that a member has and its leader has lost. It changes nothing.

Run it on a member. It prints a ResourceExport, for kubectl apply on the leader, for
each imported policy that has no export, or that is newer here than on the leader.
Any other copy that differs is commented out, with the reason.

A policy that was revoked on purpose has no export either, so read before you apply.

Exit codes: 0 the member's policies could be read; 1 they could not; 2 wrong usage.`,
		Example: examples(program, `
# After the leader was restored or replaced
mcgc recover-policies --context=east > policies.yaml
  kubectl --context=hub apply -f policies.yaml`),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			s.role = cmp.Or(s.role, member.Name)
			if err := cmp.Or(
				require(s.role == member.Name,
					"recover-policies works on a member; leave --role out, and name one with --context"),
				s.validate(),
			); err != nil {
				return err
			}
			if err := s.recoverPolicies(command.Context()); err != nil {
				return failed(err)
			}
			return nil
		},
	}
	s.bind(command, roleFlag, connectionFlags, routeFlags, timeoutFlag)
	for _, name := range []string{"role", "state-namespace", "keep-members"} {
		command.Flags().Lookup(name).Hidden = true
	}
	return command
}

func (s *settings) recoverPolicies(ctx context.Context) error {
	cluster, err := s.connect()
	if err != nil {
		return err
	}
	role, err := s.memberRole(cluster)
	if err != nil {
		return err
	}
	ctx, release := s.bounded(ctx)
	defer release()

	progress := newProgress()
	progress.show("reading the policies")
	var leader recovery.Leader
	leader.Cluster, leader.Namespace, leader.Err = role.Leader(ctx)
	found, err := recovery.Read(ctx, cluster.Cluster, leader)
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

// recoverCommand repeats the flags that decide which clusters are meant.
func (s *settings) recoverCommand() string {
	flags := s.given(
		"kubeconfig", "context", "as", "as-group", "namespace",
		"leader-kubeconfig", "leader-context", "leader-namespace", "cluster-id",
	)
	return s.command("recover-policies", flags)
}
