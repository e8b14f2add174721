package sandbox

import (
	"slices"
	"strings"
)

// Report has the released fields of mcgc's report. It repeats mcgc's types, so that a renamed field fails a test.
type Report struct {
	Role            string
	DryRun          bool
	LeaderReachable bool
	Clusters        []struct{ Name, Server, Namespace, ClusterID string }
	Findings        []Finding
	Holds           []struct{ Name, Message, Command string }
	Errors          []struct {
		Rules   []string
		Message string
	}
	Warnings []struct {
		Reason, Message string
		Remedy          []string
	}
	Notes          []string
	Summary        map[string]int
	MissingExports []string
	ExportAgain    []string
	Repair         string
	Members        []struct {
		ClusterID, State                        string
		SilentSeconds, Exports, Parked, Drained int
	}
}

// Finding is what a report says of one object.
type Finding struct{ Rule, Cluster, Kind, Namespace, Name, Outcome, Reason, Message string }

// Object names the finding's object as Name does.
func (f Finding) Object() string {
	return f.Kind + " " + strings.TrimPrefix(f.Namespace+"/"+f.Name, "/")
}

// With names the objects that have the outcome, sorted.
func (r *Report) With(outcome string) []string {
	names := []string{}
	for _, f := range r.Findings {
		if f.Outcome == outcome {
			names = append(names, f.Object())
		}
	}
	slices.Sort(names)
	return names
}

// On returns the object's finding, or the zero value.
func (r *Report) On(object Object) Finding {
	for _, f := range r.Findings {
		if f.Object() == Name(object) {
			return f
		}
	}
	return Finding{}
}

// Verdict is the object's outcome and reason.
func (r *Report) Verdict(object Object) string {
	return r.On(object).Outcome + " " + r.On(object).Reason
}

// HoldNames names the holds, in the report's order.
func (r *Report) HoldNames() []string {
	var names []string
	for _, hold := range r.Holds {
		names = append(names, hold.Name)
	}
	return names
}
