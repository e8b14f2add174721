// Package stale is mcgc's engine. It knows nothing of Antrea: a role hands it
// rules, which judge subjects by their sources, and it adds what makes a write
// safe: holds, grace, fresh proof, a watch, and preconditions.
//
// Start with sweep.go, and then phaseOf in subject.go. The writes of a verdict's steps are
// made in write.go. A rule's own Prepare and Finally may make others, as parking does.
package stale

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Role is what mcgc does for a cluster.
type Role interface {
	// Name is the role's name in reports.
	Name() string
	// Plan says what the next sweep is to do. It records in the report which
	// clusters that concerns, even if it fails.
	Plan(ctx context.Context, reader Reader, sweep *report.Report) (Plan, error)
}

// Extend returns the role with further rules. They get the role's holds and
// every guard of the engine, and have their names in reports and in SkipRules.
func Extend(role Role, rules ...Rule) Role { return extended{role, rules} }

type extended struct {
	Role
	rules []Rule
}

func (e extended) Plan(ctx context.Context, reader Reader, sweep *report.Report) (Plan, error) {
	plan, err := e.Role.Plan(ctx, reader, sweep)
	plan.Rules = slices.Concat(plan.Rules, e.rules)
	return plan, err
}

// Reader supplies views: from a cache in a controller, else from the servers.
type Reader interface {
	// Read returns the collections. What it lists, it lists in that order.
	Read(ctx context.Context, collections []*kube.Collection) mirror.View
	// Confirm returns the view with sources that come from a consistent list,
	// and that a watch keeps current until the context ends. If the reader is a
	// mirror.Refresher, Look calls this from another goroutine.
	Confirm(ctx context.Context, view mirror.View, sources []*kube.Collection) mirror.View
}

// Plan is the work of one sweep.
type Plan struct {
	// Clock is the cluster whose time is "now". It defaults to that of the first rule's dependents.
	Clock *kube.Cluster
	Rules []Rule
	// History, if set, saves each object before it is deleted or overwritten.
	History History
	// Holds returns the role's own holds. It does no I/O.
	Holds func(view mirror.View, tallies []Tally) []Hold

	// LastCopies, if set, names those of a hold's objects that nothing could make again.
	LastCopies func(view mirror.View, held []*kube.Meta) []string

	// Reads are what the functions below need, even if every rule is skipped.
	Reads []*kube.Collection
	// Doubts names the collections that a cache must list afresh before the view
	// is believed, as when it shows a silence that may be its own. It does no I/O.
	Doubts func(view mirror.View) []*kube.Collection
	// Begin runs before the rules judge, and may ask for the next sweep.
	Begin func(ctx context.Context, view mirror.View) Wake
	// End runs when the findings are complete.
	End func(view mirror.View)
}

// Rule judges one kind of dependent. None of its functions does I/O. Judge and
// Check are also asked before each write, from other goroutines.
type Rule struct {
	Name       string
	Dependents *kube.Collection
	// Sources is what a verdict rests on. They are listed afresh before any
	// write. If one cannot be read in full, the rule judges nothing.
	Sources []*kube.Collection
	// Optional are those of the sources that the rule does without where RBAC
	// forbids them. Judge must ask view.Err before it looks into one. Otherwise
	// its verdict is void while that source is forbidden.
	Optional []*kube.Collection
	// Hints may be read too, but may be old or unknown, and so prove nothing.
	Hints []*kube.Collection

	// Subjects makes the subjects of the dependents, which must then be among
	// the sources or the hints. By default, each dependent is one.
	Subjects func(view mirror.View) []kube.Object
	// Judge gives the verdict on one subject.
	Judge func(view mirror.View, subject kube.Object) Verdict
	// Check, if set, stops the rule when what it was built on no longer holds.
	Check func(view mirror.View) error

	// Family, if set, has MassDeletion also count the rules that share it as one.
	Family string
	// NoMassHold exempts the rule from MassDeletion.
	NoMassHold bool
	// NoGrace is for a rule whose verdicts have waited already.
	NoGrace bool
	// Urgent is for a rule that undoes mcgc's own writes, or carries out an operator's order. Grace, holds,
	// keep marks, SkipRules, history, backups and QPS do not bind it, and its writes queue behind no other rule's.
	Urgent bool
	// OwnRecords is for a rule that deletes what mcgc itself has stored. The history does not get those.
	OwnRecords bool
	// Drift is for a rule that judges the content of what the rule of the same
	// name finds live. A source that is forbidden or not served gives it a note, not an error.
	Drift DriftMode
	// Effect is what the rule's writes do.
	Effect Effect
}

// DriftMode says what a rule does about objects that are missing or outdated.
type DriftMode uint8

const (
	// ReportDrift takes no step, counts towards no hold, and never fails a sweep.
	ReportDrift DriftMode = iota + 1
	// RepairDrift takes the verdicts' steps.
	RepairDrift
)

// ruleID tells apart the rules of one plan, and is the same in the next.
type ruleID struct {
	name       string
	dependents *kube.Collection
	drift      DriftMode
}

func (r *Rule) id() ruleID { return ruleID{r.Name, r.Dependents, r.Drift} }

func (r *Rule) judgesDrift() bool { return r.Drift != 0 }

// judgesItsSource reports whether the dependents are among the sources, and so come from the proof.
func (r *Rule) judgesItsSource() bool { return slices.Contains(r.Sources, r.Dependents) }

func (r *Rule) verdictOn(view mirror.View, record kube.Object) (Verdict, error) {
	return guarded(r, view, func(view mirror.View) Verdict { return r.Judge(view, record) })
}

// guarded calls a function of the rule. Its answer is void if it has taken an unknown source for an empty one.
func guarded[T any](rule *Rule, view mirror.View, ask func(mirror.View) T) (T, error) {
	view, guard := mirror.Guard(view, rule.Optional)
	answer := ask(view)
	if unread := guard.Misread(); unread != nil {
		var void T
		return void, fmt.Errorf("rule %s has looked into %s without asking view.Err first, so its verdict is void: %w",
			rule.Name, unread.Resource, view.Err(unread))
	}
	return answer, nil
}

// NewRule makes a rule that judges each dependent by itself.
func NewRule[T kube.Object](name string, dependents mirror.Of[T], judge func(mirror.View, T) Verdict,
	sources ...*kube.Collection,
) Rule {
	return Rule{
		Name:       name,
		Dependents: dependents.Collection,
		Sources:    sources,
		Judge:      func(view mirror.View, subject kube.Object) Verdict { return judge(view, subject.(T)) },
	}
}

func (r *Rule) validate() error {
	switch {
	case r.Name == "" || r.Dependents == nil || r.Judge == nil:
		return errors.New("rule " + r.Name + " needs a Name, Dependents and a Judge; make it with NewRule")
	case slices.ContainsFunc(r.reads(), func(c *kube.Collection) bool { return !c.Readable() }):
		return errors.New("rule " + r.Name + " reads a collection that lacks its Cluster, Plural, Versions " +
			"or Decode; make it with mirror.Define")
	}
	return nil
}

func (r *Rule) reads() []*kube.Collection {
	return slices.Concat([]*kube.Collection{r.Dependents}, r.Sources, r.Hints)
}

// narrow returns the part of the view that the rule may read.
func (r *Rule) narrow(view mirror.View) mirror.View { return view.Only(r.reads()[1:]...) }

// provable returns why the view proves nothing for the rule, or nil.
func (r *Rule) provable(view mirror.View) error {
	for _, source := range r.Sources {
		err := view.Err(source)
		if err == nil {
			continue
		}
		canDoWithout := slices.Contains(r.Optional, source) && view.Forbidden(source)
		if !canDoWithout {
			return err
		}
	}
	if r.Check == nil {
		return nil
	}
	return r.Check(view)
}

// readOrder puts each rule's dependents before its sources. A dependent and its
// source that both appear between the two lists are then seen as a source alone.
// A rule for drift has the order of the rule of its name.
func readOrder(rules []Rule, collections []*kube.Collection) []*kube.Collection {
	var order []*kube.Collection
	visited := map[*kube.Collection]bool{}
	var visit func(*kube.Collection)
	visit = func(collection *kube.Collection) {
		if visited[collection] {
			return
		}
		visited[collection] = true
		for _, rule := range rules {
			if !rule.judgesDrift() && slices.Contains(rule.Sources, collection) {
				visit(rule.Dependents)
			}
		}
		if slices.Contains(collections, collection) {
			order = append(order, collection)
		}
	}
	for _, collection := range collections {
		visit(collection)
	}
	return order
}
