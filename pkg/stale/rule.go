// Package stale is mcgc's engine. It knows nothing of Antrea: a role hands it
// rules, which judge dependents by their sources, and it adds what makes a
// delete safe: holds, grace, fresh proof, a watch, and preconditions.
//
// A sweep reads (sweep.go), judges (look.go), decides (decide.go), acts
// (act.go) and then checks what it did (audit.go).
package stale

import (
	"context"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// Role is what mcgc does for a cluster.
type Role interface {
	// Name is the role's name in reports.
	Name() string
	// Plan says what the next sweep is to do. It records in the report which
	// clusters that concerns, even if it fails.
	Plan(ctx context.Context, reader Reader, sweep *report.Report) (Plan, error)
}

// Reader supplies views: from a cache in a controller, else from the servers.
type Reader interface {
	// Read returns the collections. What it lists, it lists in that order.
	Read(ctx context.Context, collections []*kube.Collection) mirror.View
	// Confirm returns the view with sources that come from a consistent list,
	// and that a watch keeps current until the context ends.
	Confirm(ctx context.Context, view mirror.View, sources []*kube.Collection) mirror.View
}

// Plan is the work of one sweep.
type Plan struct {
	// Clock is the cluster whose time is "now".
	Clock *kube.Cluster
	Rules []Rule
	// Holds returns the role's own holds. It does no I/O.
	Holds func(view mirror.View, tallies []Tally) []Hold

	// Reads are what Begin and End need, even if every rule is skipped.
	Reads []*kube.Collection
	// Doubts names the collections that a cache must list afresh before the view
	// is believed, as when it shows a silence that may be its own. It does no I/O.
	Doubts func(view mirror.View) []*kube.Collection
	// Begin runs before the rules judge, and may ask for the next sweep.
	Begin func(ctx context.Context, view mirror.View) Wake
	// End runs when the findings are complete.
	End func(view mirror.View)
}

// Rule judges one kind of dependent. None of its functions does I/O.
type Rule struct {
	Name       string
	Dependents *kube.Collection
	// Sources is everything else that the rule reads. If one cannot be read in
	// full, the rule judges nothing.
	Sources []*kube.Collection
	// Optional are those of the sources that the rule does without where RBAC
	// forbids them. Judge must then take them for unknown.
	Optional []*kube.Collection
	// Judge gives the verdict on one subject.
	Judge func(view mirror.View, subject kube.Object) Verdict
	// Subjects, if set, groups the dependents into units that are judged as
	// one. The dependents must then be among the sources, to be read afresh.
	Subjects func(view mirror.View) []kube.Object
	// Check, if set, stops the rule when what it was built on no longer holds.
	Check func(view mirror.View) error
	// Family, if set, has MassDeletion also count the rules that share it as one.
	Family string
	// NoMassHold exempts the rule from MassDeletion.
	NoMassHold bool
}

// NewRule makes a rule that judges each dependent by itself.
func NewRule[T kube.Object](name string, dependents mirror.Of[T], judge func(mirror.View, T) Verdict, sources ...*kube.Collection) Rule {
	return Rule{
		Name:       name,
		Dependents: dependents.Collection,
		Sources:    sources,
		Judge:      func(view mirror.View, subject kube.Object) Verdict { return judge(view, subject.(T)) },
	}
}

// provable returns why the view proves nothing for the rule, or nil.
func (r *Rule) provable(view mirror.View) error {
	for _, source := range r.Sources {
		if err := view.Err(source); err != nil && (!slices.Contains(r.Optional, source) || !view.Forbidden(source)) {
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
			if slices.Contains(rule.Sources, collection) {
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
