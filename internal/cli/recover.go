package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/command"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

func newRecoverPolicies() *definition {
	d := define("recover-policies",
		"Print the policies that the leader has lost: mcgc recover-policies > policies.yaml")
	d.Long = `Print the policies that a member has and its leader has lost. It changes nothing.

Run it on a member. It prints a ResourceExport, to apply on the leader, for
each imported policy that has no export, or that is newer here than on the leader.
Any other copy that differs is commented out, with the reason. So is a policy that
is only in the history, unless the leader is known to have lost it.

A policy that was revoked on purpose has no export either, so read before you apply.

Exit codes: 0 the member's policies could be read; 1 they could not; 2 wrong usage.`
	d.Example = `
# After the leader was restored or replaced
mcgc recover-policies --context=east > policies.yaml
  kubectl --context=hub apply --server-side --force-conflicts -f policies.yaml`
	d.Args = cobra.NoArgs

	d.options.Role.Name = member.Name
	d.roleFlag()
	d.clusterFlags()
	d.routeFlags()
	d.timeoutFlag()
	d.hide("role", "keep-members")
	d.runs(func(ctx context.Context, options command.Options, _ []string) error {
		return command.RecoverPolicies(ctx, options)
	})
	return d
}
