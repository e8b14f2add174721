package events

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/report"
)

// eventsPerReason is how many of the problems that appear together with one reason get an Event of their own.
const eventsPerReason = 10

// knownProblems remembers the last sweep, so that a problem that lasts has one Event.
type knownProblems struct {
	identities sets.Set[report.Problem]
	holds      sets.Set[string]
}

func identityOf(problem report.Problem) report.Problem {
	problem.Severity = ""
	problem.Message = ""
	return problem
}

// update returns the events for the problems that the last sweep did not have.
func (k *knownProblems) update(sweep *report.Report) []event {
	holds := sets.New[string]()
	for _, hold := range sweep.Holds {
		holds.Insert(hold.Name)
	}
	identities := sets.New[report.Problem]()
	newByReason := map[string][]report.Problem{}
	for _, problem := range sweep.Problems {
		identity := identityOf(problem)
		isKnown := k.identities.Has(identity) || identities.Has(identity)
		// A check may tell of a hold that has lifted since the last sweep.
		holdHadEvent := holds.Has(problem.Reason) || k.holds.Has(problem.Reason)
		if !isKnown && !holdHadEvent {
			newByReason[problem.Reason] = append(newByReason[problem.Reason], problem)
		}
		identities.Insert(identity)
	}
	k.identities = identities
	k.holds = holds

	var events []event
	for _, reason := range slices.Sorted(maps.Keys(newByReason)) {
		events = append(events, problemEvents(reason, newByReason[reason])...)
	}
	return events
}

func problemEvents(reason string, problems []report.Problem) []event {
	var events []event
	for _, problem := range problems[:min(len(problems), eventsPerReason)] {
		events = append(events, event{corev1.EventTypeWarning, reason, describe(problem)})
	}
	if rest := len(problems) - eventsPerReason; rest > 0 {
		message := fmt.Sprintf("%d more with this reason; the controller's log and mcgc check list them all", rest)
		events = append(events, event{corev1.EventTypeWarning, reason, message})
	}
	return events
}

// describe begins with the object and the cluster, where the problem has them.
func describe(problem report.Problem) string {
	var subject []string
	if problem.Name != "" {
		subject = append(subject, problem.Kind, strings.TrimPrefix(problem.Namespace+"/"+problem.Name, "/"))
	}
	if problem.Cluster != "" {
		subject = append(subject, "on", problem.Cluster)
	}
	if len(subject) == 0 {
		return problem.Message
	}
	return strings.TrimSpace(strings.Join(subject, " ")) + ": " + problem.Message
}
