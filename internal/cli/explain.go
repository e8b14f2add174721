package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/render"
)

// explainer follows one subject through a survey.
type explainer func(context.Context, *survey.Survey, *check.Result) *check.Explanation

func newExplain(program string) *cobra.Command {
	command := &cobra.Command{
		Use:   "explain service NAMESPACE/NAME | policy NAME | member ID",
		Short: "Follow one thing from end to end: mcgc explain service shop/web",
		Long: `Follow one Service, policy or member from end to end. It changes nothing.

It marks the first broken link, and says what mcgc will do about it and when.

` + checkExitCodes + ` A name that is nowhere is 1.`,
		Example: examples(program, `
# Why does west not reach this Service?
mcgc explain service shop/web --contexts=hub,east,west

# When is this member evicted?
mcgc explain member east --context=hub`),
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("say what to explain: service NAMESPACE/NAME, policy NAME or member ID")
		},
	}
	command.AddCommand(
		newSubject(program, "service NAMESPACE/NAME",
			"Follow a Service from its ServiceExports to each member's addresses",
			antrea.KindServiceImport, followService, "svc", "services"),
		newSubject(program, "policy NAME",
			"Follow a policy from its export to each member",
			antrea.KindACNP, followPolicy, "acnp", "policies", "clusternetworkpolicy", "clusternetworkpolicies"),
		newSubject(program, "member ID",
			"Follow a member from its token to its exports and imports",
			antrea.KindClusterInfo, followMember, "members"),
	)
	return command
}

// subjectParser checks the name on the command line, and returns the explainer for it.
type subjectParser func(name string) (explainer, error)

func newSubject(program, use, short string, kind antrea.Kind, parse subjectParser, aliases ...string) *cobra.Command {
	s := &settings{program: program}
	command := &cobra.Command{
		Use:               use,
		Aliases:           aliases,
		Short:             short,
		Long:              short + ".\n\n" + checkExitCodes + " A name that is nowhere is 1.",
		ValidArgsFunction: s.completeOne(kind),
		RunE: func(command *cobra.Command, names []string) error {
			if len(names) != 1 {
				return fmt.Errorf("name exactly one: explain %s", use)
			}
			follow, err := parse(names[0])
			if err != nil {
				return err
			}
			var explanation *check.Explanation
			explain := func(ctx context.Context, surveyed *survey.Survey, result *check.Result) {
				explanation = follow(ctx, surveyed, result)
			}
			if err := s.survey(command.Context(), explain); err != nil {
				return err
			}
			return concludeCheck(s, explanation, render.Explain, explanation.Errors, explanation.Problems)
		},
	}
	s.bindSurvey(command)
	return command
}

func followService(text string) (explainer, error) {
	namespace, name, _ := strings.Cut(text, "/")
	if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Label(name)) > 0 {
		return nil, fmt.Errorf("%q names no Service; write NAMESPACE/NAME, such as shop/web", text)
	}
	return followImport(namespace, name), nil
}

func followPolicy(name string) (explainer, error) {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return nil, fmt.Errorf("%q names no policy; "+
			"a name has lower-case letters, digits, dashes and dots, and no namespace", name)
	}
	return followImport("", name), nil
}

// followImport first tries a name without Antrea's prefix for imported objects. It treats the prefix as part of
// the name only if that finds nothing.
func followImport(namespace, name string) explainer {
	return func(ctx context.Context, surveyed *survey.Survey, result *check.Result) *check.Explanation {
		explain := func(name string) *check.Explanation {
			return result.ExplainImport(namespace, name, surveyed.Objects(ctx, namespace, name))
		}
		if bare, prefixed := strings.CutPrefix(name, antrea.ImportedPrefix); prefixed {
			if explanation := explain(bare); len(explanation.Chain) > 0 {
				return explanation
			}
		}
		return explain(name)
	}
}

func followMember(id string) (explainer, error) {
	if id == "" {
		return nil, errors.New("the member's ID is empty")
	}
	return func(_ context.Context, _ *survey.Survey, result *check.Result) *check.Explanation {
		return result.ExplainMember(id)
	}, nil
}
