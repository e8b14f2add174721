package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/check"
	"github.com/multicluster-gc/mcgc/internal/display"
	"github.com/multicluster-gc/mcgc/internal/recheck"
	"github.com/multicluster-gc/mcgc/internal/render"
	"github.com/multicluster-gc/mcgc/internal/survey"
)

const checkExitCodes = `Exit codes: 0 nothing is wrong, warnings aside; 1 something could not be read;
2 wrong usage; 4 there is a problem.`

func newCheck(program string) *cobra.Command {
	s := &settings{program: program}
	command := &cobra.Command{
		Use:   "check [--contexts A,B,C | --all-contexts]",
		Short: "Say what is wrong with a ClusterSet, why, and how to fix it",
		Long: `Say what is wrong with a ClusterSet, why, and how to fix it. It changes nothing.

It works out each cluster's role by itself. A member's context also shows the
leader, through the member's token; the more contexts, the more it can tell.

` + checkExitCodes,
		Example: examples(program, `
# The whole ClusterSet
mcgc check --contexts=hub,east,west

# Every ClusterSet in the kubeconfig, for a script
mcgc check --all-contexts -o json`),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var result *check.Result
			keepResult := func(_ context.Context, _ *survey.Survey, checked *check.Result) { result = checked }
			if err := s.survey(command.Context(), keepResult); err != nil {
				return err
			}
			return concludeCheck(s.output, result, render.Check, result.Errors, result.Problems)
		},
	}
	s.bindSurvey(command)
	return command
}

func (s *settings) bindSurvey(command *cobra.Command) {
	s.bind(command, connectionFlags, contextsFlags, judgingFlags, lookingFlags, oneShotFlags)
	command.MarkFlagsMutuallyExclusive("context", "contexts", "all-contexts")
}

// survey checks the contexts. It passes the result to then, while --timeout and the progress line still apply.
func (s *settings) survey(ctx context.Context, then func(context.Context, *survey.Survey, *check.Result)) error {
	if err := s.validateForAnyRole(); err != nil {
		return err
	}
	contexts, err := s.chosenContexts()
	if err != nil {
		return err
	}
	ctx, release := s.bounded(ctx)
	defer release()
	request := survey.Request{
		Contexts:       contexts,
		IgnoreUnjoined: s.allContexts,
		Namespace:      s.namespace,
		StateNamespace: s.stateNamespace,
		OptionsFor:     s.optionsFor,
	}
	if isTerminal(os.Stderr) {
		line := &progressLine{}
		defer line.clear()
		request.Progress = line.show
	}

	setGCPercent(interactiveGCPercent)
	surveyed := survey.Begin(ctx, request)
	look := func(earlier *check.Result) *check.Result {
		surveyed.Look(ctx)
		return check.Run(surveyed, earlier)
	}
	result, interrupted := recheck.Run(ctx, recheck.Options{Delay: s.recheck, Progress: request.Progress}, look)
	if interrupted {
		result = look(result) // its reads fail at once, and so the result says why for each cluster
	}
	then(ctx, surveyed, result)
	return nil
}

// chosenContexts returns the contexts that the flags name. A name that the kubeconfig lacks is a usage error.
func (s *settings) chosenContexts() (contexts []survey.Context, _ error) {
	files, err := loadFiles(s.kubeconfig)
	if err != nil {
		return nil, failed(cannotLoad(err))
	}
	known := slices.Sorted(maps.Keys(files.Contexts))
	names := s.contexts
	switch {
	case s.allContexts:
		names = known
	case s.flags.Changed("contexts") && len(names) == 0:
		return nil, errors.New("--contexts is empty; name some, or leave the flag out")
	case s.context != "":
		names = []string{s.context}
	case len(names) == 0 && files.CurrentContext != "":
		names = []string{files.CurrentContext}
	case len(names) == 0 && len(known) > 0:
		return nil, fmt.Errorf("the kubeconfig has no current context; "+
			"pass --all-contexts, or --contexts with some of: %s", listOrNone(known))
	}
	if len(names) == 0 {
		cluster, err := s.connect()
		if err != nil {
			return nil, failed(err)
		}
		return []survey.Context{{Name: "in-cluster", Config: cluster.config}}, nil
	}

	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("the kubeconfig has no context %q; it has: %s", name, listOrNone(known))
		}
		isDuplicate := slices.ContainsFunc(contexts, func(earlier survey.Context) bool { return earlier.Name == name })
		if isDuplicate {
			continue
		}
		config, err := configOf(files, name)
		if errors.Is(err, errNoCluster) {
			err = fmt.Errorf("the kubeconfig has no server for its cluster %q; check the context's cluster",
				files.Contexts[name].Cluster)
		}
		contexts = append(contexts, survey.Context{Name: name, Config: config, Err: err})
	}
	return contexts, nil
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

// optionsFor returns the options by which one role of one cluster is judged. Flags on the command line come first,
// and then the settings that its controller has published.
func (s *settings) optionsFor(participant *survey.Participant) survey.Options {
	// The error is ignored: the flags were found valid for any role, and the overrides are a cluster's own names.
	scoped, _ := s.forRole(participant.Role, map[string]string{
		"context":        participant.Context,
		"namespace":      s.namespaceFlag(participant),
		"leader-context": participant.LeaderContext,
	})
	scoped, origin := scoped.adopting(participant.Published)
	options := survey.Options{
		Engine:      scoped.engineOptions(),
		AsLeader:    scoped.leaderOptions(),
		AsMember:    scoped.memberOptions(),
		OnceCommand: scoped.onceCommand,
		Origin:      origin,
		EvictCommand: func(clusterID string) string {
			flags := scoped.given("kubeconfig", "context", "namespace", "state-namespace", "keep-members")
			return s.program + " " + display.Command(slices.Concat([]string{"evict"}, flags, operand(clusterID))...)
		},
	}
	options.Engine.Log = logr.Discard()
	options.AsMember.Namespace = participant.Namespace
	return options
}

// operand keeps a name that begins with a dash from passing for a flag.
func operand(name string) []string {
	if strings.HasPrefix(name, "-") {
		return []string{"--", name}
	}
	return []string{name}
}

// concludeCheck prints the answer of check or explain, and returns the exit code that goes with it.
func concludeCheck[T *check.Result | *check.Explanation](
	format string,
	answer T,
	layout func(*render.Page, T),
	failures []survey.Failure,
	problems []check.Problem,
) error {
	if err := show(format, answer, layout); err != nil {
		return failed(err)
	}
	for _, failure := range failures {
		complain(failure.String())
	}
	switch {
	case len(failures) > 0:
		return exitFailed
	case check.Count(problems, check.SeverityProblem) > 0:
		return exitGarbage
	}
	return nil
}
