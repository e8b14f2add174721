package explain

import (
	"cmp"

	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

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

// markProblem has the first of the problems, if there is one, break the link.
func (l *Link) markProblem(problems problemList) {
	if len(problems) == 0 {
		return
	}
	l.State = Broken
	l.Detail = problems[0].Message
	l.Next = cmp.Or(l.Next, "mcgc cannot mend that; see "+problems[0].Reason+" below")
}

// markFindings gives the link the verdict of the cluster's rules on its object, if they have one.
func (l *Link) markFindings(c *model.Cluster) {
	for _, f := range c.Report.Findings {
		isSameObject := f.Kind == l.Kind && f.Namespace == l.Namespace && f.Name == l.Name
		if !isSameObject || f.Outcome == report.Live {
			continue
		}
		if l.Detail != "" {
			l.Detail += "; "
		}
		l.Detail += f.Message
		l.State = stateOf(f)
		l.Next = nextForObject(c, f)
	}
}

func stateOf(f report.Finding) State {
	isForeign := f.Outcome == report.Foreign && f.Reason != report.ReasonNameTaken
	isOverdue := f.Reason == report.ReasonBlocked || f.Reason == report.ReasonWouldUndrain
	isInTransit := f.Outcome == report.Waiting && !isOverdue
	if f.Outcome == report.Protected || isForeign || isInTransit {
		return Kept
	}
	return Broken
}

func leaderLink(l *model.Leader, kind, name string, state State) Link {
	return Link{Cluster: l.Name, Kind: kind, Namespace: l.Namespace, Name: name, State: state}
}
