package cli

import (
	"context"
	"flag"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"

	"github.com/multicluster-gc/mcgc/internal/command"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

// definition is a command of cobra's, with the options that its shared flags fill.
type definition struct {
	*cobra.Command
	options command.Options
	// contexts is nil unless the command reads several.
	contexts *kubeconfig.Selection
}

func define(use, short string) *definition {
	d := &definition{Command: &cobra.Command{Use: use, Short: short}, options: command.DefaultOptions()}
	d.Flags().SortFlags = false
	logging := flag.NewFlagSet("klog", flag.PanicOnError)
	klog.InitFlags(logging)
	d.addFlags(otherGroup, func(f *pflag.FlagSet) {
		f.AddGoFlag(logging.Lookup("v"))
		f.Lookup("v").Usage = "log verbosity; 6 shows requests"
	})
	return d
}

// runs says what the command does. It prints the error, and passes the exit code on to Main.
func (d *definition) runs(run func(ctx context.Context, options command.Options, names []string) error) {
	d.RunE = func(_ *cobra.Command, names []string) error {
		if code := command.Exit(run(d.Context(), d.parsedOptions(), names)); code != 0 {
			return code
		}
		return nil
	}
}

// parsedOptions completes the options, once the flags have filled them.
func (d *definition) parsedOptions() command.Options {
	given := sets.New[string]()
	d.Flags().Visit(func(flag *pflag.Flag) {
		given.Insert(flag.Name)
		trimItems(flag)
	})
	options := d.options
	options.Role.Given = given
	options.Role.Program = d.Root().DisplayName()
	return options
}

// trimItems lets a list have spaces after its commas.
func trimItems(flag *pflag.Flag) {
	if flag.Value.Type() != "stringSlice" {
		return
	}
	items := flag.Value.(pflag.SliceValue).GetSlice() // it is the field itself, and no copy
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
}

// newLeaderChange defines a command that previews and asks, on the leader among its contexts.
func newLeaderChange(change command.Change, use, short string) *definition {
	d := define(use, short)
	d.options.Role.Name = leader.Name
	d.contextsFlags(&kubeconfig.Selection{})
	d.runsChange(change)
	return d
}

// runsChange also adds the flags that every such command has.
func (d *definition) runsChange(change command.Change) {
	var request command.Request
	d.addFlags(ownGroup, func(f *pflag.FlagSet) {
		f.BoolVarP(&request.Yes, "yes", "y", false, "do not ask; without a terminal, pass this or --dry-run")
	})
	d.dryRunFlag(&request.DryRun)
	d.timeoutFlag()
	d.outputFlag()
	d.runs(func(ctx context.Context, options command.Options, names []string) error {
		request.Options = options
		request.Names = names
		request.Contexts = d.selection()
		return request.Run(ctx, change)
	})
}
