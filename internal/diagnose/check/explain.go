package check

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Explanation is one Service, policy or member, followed from end to end. Its JSON is the report of `mcgc explain`.
type Explanation struct {
	Subject string `json:"subject"`
	Chain   []Link `json:"chain"`
	// Ends has what was asked for and what is in effect, for each member of a Service or a policy.
	Ends      []Ends           `json:"ends,omitempty"`
	Errors    []survey.Failure `json:"errors"`
	Problems  []Problem        `json:"problems"`
	Unchecked []Unchecked      `json:"unchecked"`
	Notes     []string         `json:"notes,omitempty"`
	// Routine has those of the Notes that ask nothing of the reader.
	Routine []string `json:"-"`
}

// State is how a link stands.
type State string

// The states. What is Absent is rightly so, or only follows from an earlier link.
const (
	OK      State = "ok"
	Broken  State = "broken"
	Kept    State = "kept"
	Absent  State = "absent"
	Unknown State = "unknown"
)

// Link is one object of the chain.
type Link struct {
	ClusterSet string `json:"clusterSet,omitempty"`
	Cluster    string `json:"cluster"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
	State      State  `json:"state"`
	Detail     string `json:"detail"`
	// Next is what mcgc will do about it and when, or why it does nothing.
	Next string `json:"next,omitempty"`
	// First marks the first link that is broken.
	First bool `json:"first,omitempty"`
}

// explain gathers the chains of every ClusterSet that has the subject. For one that does not, follow returns nil.
func (r *Result) explain(subject string, follow func(*Set) ([]Link, []Problem)) *Explanation {
	explanation := &Explanation{
		Subject:   subject,
		Chain:     []Link{},
		Problems:  []Problem{},
		Errors:    r.Errors,
		Unchecked: r.Unchecked,
		Notes:     r.Notes,
		Routine:   r.Routine,
	}
	for i := range r.Sets {
		chain, problems := follow(&r.Sets[i])
		for j := range chain {
			chain[j].ClusterSet = r.Sets[i].Name
		}
		if first := slices.IndexFunc(chain, func(link Link) bool { return link.State == Broken }); first >= 0 {
			chain[first].First = true
		}
		explanation.Chain = append(explanation.Chain, chain...)
		explanation.Problems = append(explanation.Problems, problems...)
	}
	if len(explanation.Chain) == 0 {
		message := fmt.Sprintf("no cluster that could be read has %s; check the name, or add contexts with --contexts",
			subject)
		explanation.Errors = append(explanation.Errors, survey.Failure{Message: message})
	}
	return explanation
}

// withFindings gives a link the verdict of the rules on its object, if they have one.
func withFindings(link Link, participant *survey.Participant) Link {
	if participant.Report == nil {
		return link
	}
	for _, f := range participant.Report.Findings {
		isSameObject := f.Kind == link.Kind && f.Namespace == link.Namespace && f.Name == link.Name
		if !isSameObject || f.Outcome == report.Live {
			continue
		}
		if link.Detail != "" {
			link.Detail += "; "
		}
		link.State = Broken
		link.Detail += f.Message
		link.Next = nextForObject(f, participant)
		isForeign := f.Outcome == report.Foreign && f.Reason != NameTaken
		isOverdue := f.Reason == report.ReasonBlocked || f.Reason == report.ReasonWouldUndrain
		isInTransit := f.Outcome == report.Waiting && !isOverdue
		if f.Outcome == report.Protected || isForeign || isInTransit {
			link.State = Kept
		}
	}
	return link
}

// nextForObject says what mcgc will do about an object that has a finding.
func nextForObject(f report.Finding, participant *survey.Participant) string {
	const unknown = "no controller has published its settings here; "
	controller := participant.Published
	switch {
	case f.Outcome == report.Held:
		return "mcgc keeps it while " + f.Reason + " holds"
	case isContested(f, participant):
		return "the controller has stopped repairing it, since someone keeps undoing that"
	case f.Outcome == report.Protected:
		return "mcgc leaves it alone, as it was told to"
	case f.Outcome == report.Foreign:
		return "mcgc never writes to what may be someone else's"
	case f.Reason == ImportPending:
		return "mcgc keeps it while the leader has that export"
	case f.Reason == report.ReasonWouldUndrain:
		return "a leader controller undrains it at once, and so does the remedy"
	case f.Obstacle != "":
		return "mcgc cannot repair it"
	case f.Outcome == report.Waiting, f.Outcome == report.Stuck:
		return "mcgc waits"
	case controller != nil && controller.Health.Broken():
		return brokenControllerDoesNothing(controller) + "; use the remedy"
	case f.Outcome == report.WouldDelete && controller == nil:
		return unknown + "one that runs deletes it after its --grace, and so does the remedy"
	case f.Outcome == report.WouldDelete:
		return "the controller deletes it within " + controller.Flags["grace"] + " (--grace)"
	case controller == nil:
		return unknown + "mcgc repairs it only with --repair"
	case controller.Flags["repair"] == "true":
		return "the controller repairs it within " + controller.Flags["grace"] + " (--grace)"
	}
	return "the controller only reports it, since it runs without --repair"
}

func brokenControllerDoesNothing(controller *published.Settings) string {
	return "mcgc's controller is " + string(controller.Health.State) + ", so it cannot be counted on"
}

// withProblem marks a link broken by the first of the problems that passes the test.
func withProblem(link Link, problems []Problem, test func(Problem) bool) Link {
	if at := slices.IndexFunc(problems, test); at >= 0 {
		link.State = Broken
		link.Detail = problems[at].Message
		if link.Next == "" {
			link.Next = "mcgc cannot mend that; see " + problems[at].Reason + " below"
		}
	}
	return link
}

// hasReason returns a test for the problems of one cluster that have one of the reasons.
func hasReason(cluster string, reasons ...string) func(Problem) bool {
	return func(p Problem) bool { return p.Cluster == cluster && slices.Contains(reasons, p.Reason) }
}

func filter[T any](all []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(each T) bool { return !test(each) })
}
