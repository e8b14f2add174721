package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/recheck"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/render"
)

const checkExitCodes = `Exit codes: 0 nothing is wrong, warnings aside; 1 something could not be read;
2 wrong usage; 4 there is a problem.`

func newCheck(program string) *cobra.Command {
	s := &settings{program: program}
	command := &cobra.Command{
		Use:   "check [--contexts A,B,C | --all-contexts]",
		Short: "Say what is wrong, why, and how to fix it: mcgc check --all-contexts",
		Long: `Say what is wrong with a ClusterSet, why, and how to fix it. It changes nothing.

It works out each cluster's role by itself. A member's context also shows the
leader, through the member's token; the more contexts, the more it can tell.

` + checkExitCodes,
		Example: examples(program, `
# The whole ClusterSet
mcgc check --contexts=hub,east,west

# Every ClusterSet in the kubeconfig, for a script
mcgc check --all-contexts -o json

# One kubeconfig file for each cluster
mcgc check --kubeconfig=hub.yaml --kubeconfig=east.yaml --kubeconfig=west.yaml

# In a pipeline: fail on warnings too, but accept a known problem
mcgc check --all-contexts --fail-on=warning --ignore='NamespaceMissing:west/*'`),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var result *check.Result
			keepResult := func(_ context.Context, _ *survey.Survey, checked *check.Result) { result = checked }
			if err := s.survey(command.Context(), keepResult); err != nil {
				return err
			}
			return concludeCheck(s, result, render.Check, result.Errors, result.Problems)
		},
	}
	s.bindSurvey(command, verdictFlags)
	return command
}

func (s *settings) bindSurvey(command *cobra.Command, more ...flagGroup) {
	s.takesSeveralKubeconfigs = true
	s.bind(command, slices.Concat([]flagGroup{connectionFlags, contextsFlags}, more,
		[]flagGroup{judgingFlags, lookingFlags, oneShotFlags})...)
	command.MarkFlagsMutuallyExclusive("context", "contexts", "all-contexts")
}

func (s *settings) surveyRequest() (survey.Request, error) {
	contexts, err := s.chosenContexts()
	return survey.Request{
		Contexts:       contexts,
		IgnoreUnjoined: s.allContexts,
		Namespace:      s.namespace,
		StateNamespace: s.stateNamespace,
		OptionsFor:     s.optionsFor,
	}, err
}

// survey checks the contexts. It passes the result to then, while --timeout and the progress line still apply.
func (s *settings) survey(ctx context.Context, then func(context.Context, *survey.Survey, *check.Result)) error {
	if err := s.validateForAnyRole(); err != nil {
		return err
	}
	request, err := s.surveyRequest()
	if err != nil {
		return err
	}
	ctx, release := s.bounded(ctx)
	defer release()
	progress := newProgress()
	defer progress.clear()
	request.Progress = progress.show

	surveyed := survey.Begin(ctx, request)
	look := func(earlier *check.Result) *check.Result {
		surveyed.Look(ctx)
		return check.Run(surveyed, earlier, s.ignores...)
	}
	result, interrupted := recheck.Run(ctx, recheck.Options{Delay: s.recheck, Progress: request.Progress}, look)
	if interrupted {
		result = look(result) // its reads fail at once, and so the result says why for each cluster
	}
	then(ctx, surveyed, result)
	return nil
}

// scopedTo returns the settings of a dry run on one participant.
func (s *settings) scopedTo(participant *survey.Participant) *settings {
	overrides := map[string]string{
		"kubeconfig":     participant.Login.Kubeconfig,
		"context":        participant.Login.Context,
		"namespace":      s.namespaceFlag(participant),
		"leader-context": participant.LeaderLogin.Context,
	}
	if file := participant.LeaderLogin.Kubeconfig; file != participant.Login.Kubeconfig {
		overrides["leader-kubeconfig"] = file
	}
	// The error is ignored: the flags were found valid for any role, and the overrides are a cluster's own names.
	scoped, _ := s.forRole(participant.Role, overrides)
	return scoped
}

// optionsFor returns the options by which one role of one cluster is judged. Flags on the command line come first,
// and then the settings that its controller has published.
func (s *settings) optionsFor(participant *survey.Participant) survey.Options {
	scoped, origin := s.scopedTo(participant).adopting(participant.Published)
	options := survey.Options{
		Engine:        scoped.engineOptions(),
		AsLeader:      scoped.leaderOptions(),
		AsMember:      scoped.memberOptions(),
		OnceCommand:   scoped.onceCommand,
		RepairCommand: scoped.repairCommand(participant),
		LeaderCommand: scoped.leaderCommand,
		Origin:        origin,
	}
	options.Engine.Log = logr.Discard()
	options.AsMember.Namespace = participant.Namespace
	return options
}

// leaderCommand returns the command line of evict, drain or undrain.
func (s *settings) leaderCommand(verb string, clusterIDs ...string) string {
	flags := s.given("kubeconfig", "context", "as", "as-group", "namespace", "state-namespace")
	if verb == "evict" {
		flags = append(flags, s.given("keep-members")...)
	}
	return s.command(verb, append(flags, operands(clusterIDs)...))
}

// operands keeps a name that begins with a dash from passing for a flag.
func operands(names []string) []string {
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "-") }) {
		return append([]string{"--"}, names...)
	}
	return names
}

// concludeCheck prints an answer that comes of a check, and returns the exit code that goes with it.
func concludeCheck[T any](
	s *settings,
	answer T,
	layout func(*render.Page, T),
	failures []survey.Failure,
	problems []check.Problem,
) error {
	if err := show(s.output, answer, layout); err != nil {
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
	case s.failOn == string(check.SeverityWarning) && len(problems) > 0:
		return exitGarbage
	}
	return nil
}
