package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

// completionTimeout is how long a press of Tab may take.
const completionTimeout = 3 * time.Second

func (s *settings) completeFlags(command *cobra.Command) {
	fixed := func(values []string) cobra.CompletionFunc {
		return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	}
	contexts := func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		names := sets.New[string]()
		for _, path := range s.kubeconfigPaths() {
			if files, err := loadFiles(cmp.Or(path, s.kubeconfig)); err == nil {
				names = names.Union(sets.KeySet(files.Contexts))
			}
		}
		return offer(sets.List(names))
	}
	completions := map[string]cobra.CompletionFunc{
		"role":            fixed([]string{leader.Name, member.Name}),
		"output":          fixed(render.Formats),
		"service-imports": fixed(serviceImportModes),
		"skip-rules":      fixed(allRules()),
		"fail-on":         fixed(severities),
		"ignore":          fixed(check.Reasons()),
		"context":         contexts,
		"leader-context":  contexts,
		"contexts":        completeList(contexts),
		"keep-members":    completeList(s.completeNames(antrea.KindClusterInfo)),
	}
	for name, complete := range completions {
		// This fails only for a flag that the command does not have.
		_ = command.RegisterFlagCompletionFunc(name, complete)
	}
}

// offer leaves out what a shell would not take as one plain word.
func offer(names []string) ([]string, cobra.ShellCompDirective) {
	return slices.DeleteFunc(names, func(name string) bool {
		return display.Command(name) != name || strings.HasPrefix(name, "-")
	}), cobra.ShellCompDirectiveNoFileComp
}

// completeList completes the last item of a list with commas.
func completeList(item cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, arguments []string, partial string) ([]string, cobra.ShellCompDirective) {
		var lists []string
		earlier := partial[:strings.LastIndex(partial, ",")+1]
		names, directive := item(command, arguments, "")
		for _, name := range names {
			if !slices.Contains(strings.Split(earlier, ","), name) {
				lists = append(lists, earlier+name)
			}
		}
		return lists, directive | cobra.ShellCompDirectiveNoSpace
	}
}

// completeNames asks one cluster: that of --context, the first of --contexts, or the current one.
func (s *settings) completeNames(kind antrea.Kind) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(s.contexts) > 0 {
			s.context = s.contexts[0]
		}
		s.kubeconfig = cmp.Or(s.kubeconfigPaths()[0], s.kubeconfig)
		cluster, err := s.connect()
		if err != nil {
			return offer(nil)
		}
		ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
		defer cancel()
		return offer(survey.Names(ctx, cluster.Cluster, s.namespace, kind))
	}
}

// completeOne is completeNames for a command that takes one name.
func (s *settings) completeOne(kind antrea.Kind) cobra.CompletionFunc {
	return func(command *cobra.Command, arguments []string, partial string) ([]string, cobra.ShellCompDirective) {
		if len(arguments) > 0 {
			return offer(nil)
		}
		return s.completeNames(kind)(command, arguments, partial)
	}
}
