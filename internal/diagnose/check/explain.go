package check

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/diagnose/explain"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// ExplainImport follows a Service, or with no namespace a policy, from where it is exported to each member.
func (r *Result) ExplainImport(namespace, name string, objects model.ObjectsByMember) *Explanation {
	target := model.Target{Namespace: namespace, Name: name}
	return r.explain(target.Describe(), func(set Set) explain.Trace {
		return explain.Import(set.model, set.Problems, target, objects)
	})
}

// ExplainMember follows a member from its ClusterSet to its announce, its exports and its imports.
func (r *Result) ExplainMember(id string) *Explanation {
	return r.explain("member "+id, func(set Set) explain.Trace { return explain.Member(set.model, set.Problems, id) })
}

// explain gathers the traces of every ClusterSet that has the subject.
func (r *Result) explain(subject string, follow func(Set) explain.Trace) *Explanation {
	explanation := &Explanation{
		Subject:   subject,
		Chain:     []explain.Link{},
		Problems:  []Problem{},
		Errors:    slices.Clone(r.Errors),
		Unchecked: r.Unchecked,
		Notes:     r.Notes,
		Routine:   r.Routine,
	}
	for _, set := range r.Sets {
		explanation.Add(set.model, follow(set))
	}
	if len(explanation.Chain) == 0 {
		message := "no cluster that could be read has " + subject + "; check the name, or add contexts with --contexts"
		explanation.Errors = append(explanation.Errors, model.Failure{Message: message})
	}
	return explanation
}
