package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/command"
)

func newStatus() *definition {
	d := define("status", "Show one cluster's counts, timers and holds: mcgc status --context=hub")
	d.Long = `Show the state of one cluster on one screen, and change nothing.

Without --role, it shows each role that the cluster plays. For flags that are not
given, it takes the values of the controller that runs there. It also shows that
controller's holds, and says if it is down or failing.`
	d.Example = `
# Who is silent, and when are they evicted?
mcgc status --context=hub

# Can this member reach its leader, and are its exports there?
mcgc status --context=east`
	d.Args = cobra.NoArgs

	status := command.Status{Recheck: command.DefaultRecheck}
	d.recheckFlag(&status.Recheck)
	d.roleFlag()
	d.clusterFlags()
	d.judgingFlags()
	d.routeFlags()
	d.timeoutFlag()
	d.outputFlag()
	d.runs(func(ctx context.Context, options command.Options, _ []string) error { return status.Run(ctx, options) })
	return d
}
