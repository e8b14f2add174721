package sandbox

import (
	"slices"
	"time"
)

// Diagnosis is the report of check or explain. It repeats mcgc's types, so that a renamed field fails a test.
type Diagnosis struct {
	Clusters []struct{ Context, Role, ClusterSet, ClusterID, Server, Namespace string }
	Members  []struct{ ClusterID, State, Gateway, Mcgc string }
	Services []ServedService
	Errors   []struct{ Context, Message string }
	Problems []Problem
	Ignored  []Problem
	Notes    []string
	Chain    []Link
	// Repairs is what mcgc repair has done, or would do, on each cluster.
	Repairs []struct {
		Name string
		Report
		Policies []Finding
	}

	CheckedAt time.Time
	Unchecked []struct{ Cluster, What, Message, Remedy string }
	Ends      []struct {
		Cluster, Asked, InEffect string
		Same                     bool
	}
}

// ServedService is one that is exported, and the members that get its traffic.
type ServedService struct {
	Namespace, Name string
	ServedBy        []string
}

// Problem is one thing that check finds wrong.
type Problem struct{ Severity, Reason, Cluster, Kind, Namespace, Name, Message, Remedy string }

// Link is one object of explain's chain.
type Link struct {
	Cluster, Kind, Name, State, Detail, Next string
	First                                    bool
}

// Causes has each problem as "severity reason cluster", sorted, and each error as "error context".
func (d *Diagnosis) Causes() (causes []string) {
	for _, failure := range d.Errors {
		causes = append(causes, "error "+failure.Context)
	}
	for _, problem := range d.Problems {
		causes = append(causes, problem.Severity+" "+problem.Reason+" "+problem.Cluster)
	}
	slices.Sort(causes)
	return causes
}

// Gaps has each thing that was not checked, as "what of cluster", sorted.
func (d *Diagnosis) Gaps() (gaps []string) {
	for _, each := range d.Unchecked {
		gaps = append(gaps, each.What+" of "+each.Cluster)
	}
	slices.Sort(gaps)
	return gaps
}

// Written names the objects that a repair reports with the outcome, on any cluster, sorted.
func (d *Diagnosis) Written(outcome string) []string {
	names := []string{}
	for _, cluster := range d.Repairs {
		names = append(names, cluster.With(outcome)...)
	}
	slices.Sort(names)
	return names
}

// ExitCode is the one that goes with the diagnosis.
func (d *Diagnosis) ExitCode() int {
	switch {
	case len(d.Errors) > 0:
		return 1
	case slices.ContainsFunc(d.Problems, func(p Problem) bool { return p.Severity == "problem" }):
		return 4
	}
	return 0
}

// Problem returns the first with that reason, or the zero value.
func (d *Diagnosis) Problem(reason string) Problem {
	at := slices.IndexFunc(d.Problems, func(p Problem) bool { return p.Reason == reason })
	if at >= 0 {
		return d.Problems[at]
	}
	return Problem{}
}

// FirstBroken returns the link that is marked so, or the zero value.
func (d *Diagnosis) FirstBroken() Link {
	at := slices.IndexFunc(d.Chain, func(link Link) bool { return link.First })
	if at >= 0 {
		return d.Chain[at]
	}
	return Link{}
}
