package command

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/command/past"
	"github.com/multicluster-gc/mcgc/internal/state/history"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/render"
)

// Explain follows one thing through a check, from end to end.
type Explain struct {
	Check Check
}

// Service explains the one that is named as NAMESPACE/NAME.
func (e Explain) Service(ctx context.Context, o Options, text string) error {
	namespace, name, _ := strings.Cut(text, "/")
	if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Label(name)) > 0 {
		return config.Usagef("%q names no Service; write NAMESPACE/NAME, such as shop/web", text)
	}
	return e.explainImport(ctx, o, namespace, name)
}

// Policy explains the one of that name.
func (e Explain) Policy(ctx context.Context, o Options, name string) error {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return config.Usagef("%q names no policy; "+
			"a name has lower-case letters, digits, dashes and dots, and no namespace", name)
	}
	return e.explainImport(ctx, o, "", name)
}

// Member explains the one with that ID.
func (e Explain) Member(ctx context.Context, o Options, id string) error {
	if id == "" {
		return config.UsageError("the member's ID is empty")
	}
	return e.Check.answer(ctx, o, func(ctx context.Context, surveyed *survey.Survey, result *check.Result) Outcome {
		explanation := result.ExplainMember(id)
		addHistory(ctx, o, surveyed, explanation, past.About("", id))
		return e.outcome(explanation)
	})
}

// explainImport first tries a name without Antrea's prefix for imported objects. It treats the prefix as part of
// the name only if that finds nothing.
func (e Explain) explainImport(ctx context.Context, o Options, namespace, name string) error {
	return e.Check.answer(ctx, o, func(ctx context.Context, surveyed *survey.Survey, result *check.Result) Outcome {
		explain := func(name string) *check.Explanation {
			return result.ExplainImport(namespace, name, surveyed.Objects(ctx, namespace, name))
		}
		bare, prefixed := strings.CutPrefix(name, antrea.ImportedPrefix)
		explanation := explain(bare)
		if prefixed && len(explanation.Chain) == 0 {
			explanation = explain(name)
		}
		addHistory(ctx, o, surveyed, explanation, past.About(namespace, bare))
		return e.outcome(explanation)
	})
}

// addHistory says when mcgc deleted what is gone, and why: one sentence for the latest delete in each history.
func addHistory(
	ctx context.Context, o Options, surveyed *survey.Survey, explanation *check.Explanation,
	picks func(*history.Entry) bool,
) {
	if !explanation.LacksSomething() {
		return
	}
	entries, failures := past.Read(ctx, past.Sources(surveyed), past.Query{Picks: picks})
	for _, failure := range failures {
		explanation.Notes = append(explanation.Notes, failure.String())
	}
	var deletes []string
	told := sets.New[*past.Source]()
	for _, entry := range past.ServicesFirst(entries) {
		if entry.Action != history.Deleted || told.Has(entry.Source) {
			continue
		}
		told.Insert(entry.Source)
		undo := o.Role.ForParticipant(entry.Source.Participant).UndoCommand(entry.IDToUndo())
		deletes = append(deletes, entry.Describe()+"; to put it back: "+undo)
	}
	explanation.AddDeletes(deletes)
}

func (e Explain) outcome(explanation *check.Explanation) Outcome {
	hasProblem := check.Count(explanation.Problems, check.SeverityProblem) > 0
	return outcomeOf(explanation, render.Explain).failingFor(explanation.Errors, hasProblem)
}
