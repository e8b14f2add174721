package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/command"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// complete says what a shell offers for a flag that the command has.
func (d *definition) complete(flag string, complete cobra.CompletionFunc) {
	if err := d.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err) // as for a flag that is defined twice
	}
}

func fixed(values []string) cobra.CompletionFunc {
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}

// offer leaves out what a shell would not take as one plain word.
func offer(names []string) ([]string, cobra.ShellCompDirective) {
	return slices.DeleteFunc(names, func(name string) bool {
		return display.Command(name) != name || strings.HasPrefix(name, "-")
	}), cobra.ShellCompDirectiveNoFileComp
}

// completeList completes the last item of a list with commas.
func completeList(item cobra.CompletionFunc) cobra.CompletionFunc {
	return func(chosen *cobra.Command, arguments []string, partial string) ([]string, cobra.ShellCompDirective) {
		var lists []string
		earlier := partial[:strings.LastIndex(partial, ",")+1]
		names, directive := item(chosen, arguments, "")
		for _, name := range names {
			if !slices.Contains(strings.Split(earlier, ","), name) {
				lists = append(lists, earlier+name)
			}
		}
		return lists, directive | cobra.ShellCompDirectiveNoSpace
	}
}

func (d *definition) selection() kubeconfig.Selection {
	if d.contexts == nil {
		return kubeconfig.Selection{}
	}
	return *d.contexts
}

func (d *definition) completeContexts(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return offer(d.selection().Offered(d.options.Role.Connection))
}

// completeNames asks one cluster: that of --context, the first of --contexts, or the current one.
func (d *definition) completeNames(kind antrea.Kind) cobra.CompletionFunc {
	return func(chosen *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		role := d.options.Role
		role.Connection = d.selection().First(role.Connection)
		return offer(command.Names(chosen.Context(), role, kind))
	}
}

// completeOne is completeNames for a command that takes one name.
func (d *definition) completeOne(kind antrea.Kind) cobra.CompletionFunc {
	return func(chosen *cobra.Command, arguments []string, partial string) ([]string, cobra.ShellCompDirective) {
		if len(arguments) > 0 {
			return offer(nil)
		}
		return d.completeNames(kind)(chosen, arguments, partial)
	}
}
