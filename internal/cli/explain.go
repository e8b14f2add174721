package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/command"
	"github.com/multicluster-gc/mcgc/internal/command/config"
)

func newExplain() *definition {
	d := define("explain service NAMESPACE/NAME | policy NAME | member ID",
		"Follow one thing from end to end: mcgc explain service shop/web")
	d.Long = `Follow one Service, policy or member from end to end. It changes nothing.

It marks the first broken link, and says what mcgc will do about it and when.

` + checkExitCodes + ` A name that is nowhere is 1.`
	d.Example = `
# Why does west not reach this Service?
mcgc explain service shop/web --contexts=hub,east,west

# When is this member evicted?
mcgc explain member east --context=hub`
	d.Args = cobra.NoArgs
	d.runs(func(context.Context, command.Options, []string) error {
		return config.UsageError("say what to explain: service NAMESPACE/NAME, policy NAME or member ID")
	})
	d.AddCommand(
		newSubject("service NAMESPACE/NAME", "Follow a Service from its ServiceExports to each member's addresses",
			antrea.KindServiceImport, command.Explain.Service, "svc", "services"),
		newSubject("policy NAME", "Follow a policy from its export to each member",
			antrea.KindACNP, command.Explain.Policy,
			"acnp", "policies", "clusternetworkpolicy", "clusternetworkpolicies"),
		newSubject("member ID", "Follow a member from its token to its exports and imports",
			antrea.KindClusterInfo, command.Explain.Member, "members"),
	)
	return d
}

// explainMethod is the method of command.Explain for one kind of subject.
type explainMethod func(_ command.Explain, _ context.Context, _ command.Options, name string) error

func newSubject(use, short string, kind antrea.Kind, method explainMethod, aliases ...string) *cobra.Command {
	d := define(use, short)
	d.Aliases = aliases
	d.Long = short + ".\n\n" + checkExitCodes + " A name that is nowhere is 1."
	d.ValidArgsFunction = d.completeOne(kind)

	explain := command.Explain{Check: command.DefaultCheck()}
	d.surveyFlags(&explain.Check)
	d.timeoutFlag()
	d.outputFlag()
	d.runs(func(ctx context.Context, options command.Options, names []string) error {
		if len(names) != 1 {
			return config.UsageError("name exactly one: explain " + use)
		}
		return method(explain, ctx, options, names[0])
	})
	return d.Command
}
