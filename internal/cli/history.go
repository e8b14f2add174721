package cli

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/multicluster-gc/mcgc/internal/command"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
)

func newHistory() *definition {
	d := define("history [NAME]", "Show what was deleted or overwritten: mcgc history --all-contexts")
	d.Long = `Show what mcgc has deleted or overwritten, newest first. It changes nothing.

NAME is that of an object, with or without antrea-mc- and its namespace, or the ID of
a sweep. The table has one line for a large sweep. mcgc undo takes any of the IDs.

Exit codes: 0 all could be read; 1 something could not; 2 wrong usage.`
	d.Example = `
# What went last night?
mcgc history --all-contexts --since=24h

# What became of this Service?
mcgc history shop/web --context=east`
	d.Args = cobra.MaximumNArgs(1)

	history := &command.History{}
	d.addFlags(ownGroup, func(f *pflag.FlagSet) {
		f.DurationVar(&history.Since, "since", 0, "only what is younger than this (default: all that is kept)")
	})
	d.contextsFlags(&history.Contexts)
	d.timeoutFlag()
	d.outputFlag()
	d.hide("keep-members")
	d.runs(func(ctx context.Context, options command.Options, names []string) error {
		return history.Run(ctx, options, names)
	})
	return d
}

func newUndo() *definition {
	d := define("undo ID...", "Put back what was deleted or overwritten: mcgc undo x7kq2m9d-1")
	d.Long = `Put back what mcgc has deleted or overwritten. It shows what, and asks first.

mcgc history has the IDs. A Service comes back with its ClusterIP if that is free,
and with its Endpoints and ServiceImport. What would be collected or repaired again
is marked mcgc/keep. It overwrites nothing that has changed since.

Exit codes: 0 all is back; 1 something is not; 2 wrong usage.`
	d.Example = `
# One object
mcgc undo x7kq2m9d-1 --context=east

# All of a sweep
mcgc undo x7kq2m9d --all-contexts`

	d.runsChange(&command.Undo{})
	d.contextsFlags(&kubeconfig.Selection{})
	d.routeFlags()
	d.hide("keep-members")
	return d
}
