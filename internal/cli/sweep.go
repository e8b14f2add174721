package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/multicluster-gc/mcgc/internal/command"
)

// newSweep defines the root command, which runs a role.
func newSweep() *definition {
	d := define("mcgc --role=leader|member [--once]", "Keep an Antrea ClusterSet right")
	d.Long = `Keep an Antrea Multi-cluster ClusterSet right.

On the leader it takes the traffic off members that have fallen silent, evicts
them, and puts their exports back if they return. On a member it deletes what was
imported from, or exported to, the leader once its source is gone. On both it finds
or repairs what is missing or outdated. Without --once it runs as a controller.

Exit codes: 0 done; 1 something failed, is stuck or could not be judged;
2 wrong usage; 3 something is held; 4 there is garbage (with --exit-code).`
	d.Example = `
# Say what is wrong with a ClusterSet; this only reads
mcgc check --all-contexts

# Set it right; this shows each change, and asks
mcgc repair --all-contexts

# See what a member would lose
mcgc --role=member --once --dry-run

# Run on a member, and also set right what is missing or outdated
mcgc --role=member --repair

# Run on the leader: drain after 30 seconds of silence, and evict after a day
mcgc --role=leader

# Clean a cluster that has left its ClusterSet
mcgc --role=member --once --force=NoClusterSet`
	d.Args = noArguments
	d.SilenceErrors = true
	d.SilenceUsage = true

	sweep := &command.Sweep{Controller: command.Controller{Version: version()}}
	d.sweepFlags(sweep)
	d.runs(func(ctx context.Context, options command.Options, _ []string) error { return sweep.Run(ctx, options) })
	return d
}

func (d *definition) sweepFlags(sweep *command.Sweep) {
	role := &d.options.Role
	d.roleFlag()
	d.addFlags(ownGroup, func(f *pflag.FlagSet) {
		f.BoolVar(&sweep.Once, "once", false, "sweep once, print a report and exit")
		f.BoolVar(&role.Repair, "repair", false, "also set right what is missing or outdated")
	})
	d.dryRunFlag(&sweep.DryRun)
	d.clusterFlags()
	d.graceFlag()
	d.judgingFlags()
	d.routeFlags()
	d.writingFlags()
	d.addFlags(leaderGroup, func(f *pflag.FlagSet) {
		f.DurationVar(&role.DrainAfter, "drain-after", 0,
			"in a controller, take the traffic off a member that is silent this long; 0 is never (default: 30s)")
		f.DurationVar(&role.ParkFor, "park-for", role.ParkFor, "how long an eviction can be undone; 0 parks nothing")
		f.BoolVar(&role.Undrain, "undrain", false,
			"end every drain and every order, whether the member is heard or not")
	})
	d.addFlags(memberGroup, func(f *pflag.FlagSet) {
		f.BoolVar(&role.RepairExports, "repair-exports", role.RepairExports,
			"in a controller, make and rewrite this member's own exports too; with --once, --repair decides")
	})
	d.addFlags(oneShotGroup, func(f *pflag.FlagSet) {
		f.StringSliceVar(&sweep.Force, "force", nil, "with --once: go past all holds, or those in --force=A,B")
		f.Lookup("force").NoOptDefVal = command.AllHolds
		f.BoolVar(&sweep.ExitCode, "exit-code", false,
			"with --once --dry-run: wait out grace, and exit 4 if anything would be deleted or repaired")
	})
	d.timeoutFlag()
	d.outputFlag()
	d.addFlags(controllerGroup, func(f *pflag.FlagSet) {
		controller := &sweep.Controller
		f.BoolVar(&controller.LeaderElect, "leader-elect", false,
			"sweep only while holding the Lease mcgc-ROLE-NAMESPACE; a dry run takes none")
		f.StringVar(&controller.MetricsAddress, "metrics-bind-address", ":8080", "address of /metrics; 0 turns it off")
		f.StringVar(&controller.ProbeAddress, "health-probe-bind-address", ":8081",
			"address of /healthz and /readyz; 0 turns them off")
	})
}

func noArguments(root *cobra.Command, arguments []string) error {
	if len(arguments) > 0 && root.Flags().Changed("force") {
		return fmt.Errorf("unexpected argument %q; to name holds, write --force=HOLD", arguments[0])
	}
	return cobra.NoArgs(root, arguments)
}
