package check

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Severity says whether a problem fails the check.
type Severity string

// The severities.
const (
	// SeverityProblem makes the command exit 4.
	SeverityProblem Severity = "problem"
	// SeverityWarning is printed, and leaves the exit code as it is.
	SeverityWarning Severity = "warning"
)

// Problem is one thing that is wrong.
type Problem struct {
	Severity Severity `json:"severity"`
	Reason   string   `json:"reason"`
	// Cluster is where the cause is: a member's ID, or the leader's context.
	Cluster   string `json:"cluster"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Message   string `json:"message"`
	// Changes has the fields in which an outdated object differs.
	Changes report.Changes `json:"changes,omitempty"`
	// Remedy is for a shell: commands, and comments for what only a person can do.
	Remedy string `json:"remedy"`

	// checkIndex is the place in checks of the check that found it.
	checkIndex int
	// stage orders the remedies. That of most problems is zero, which is reconnect.
	stage stage
	// affected has the Services and policies that it breaks, and where.
	affected []memberTarget
	// differing has the cells in which the ends differ because of it, and atRisk those that it may break.
	differing, atRisk []memberTarget
	// unreachable has the members whose Services it breaks for all others. Those in cutOff also reach no other's.
	unreachable, cutOff []string
	// stopsLeader is set if nothing that members export or import gets through.
	stopsLeader bool
	// obstacle is that of the finding which it comes from.
	obstacle string
	// cause, if set, has collapse make one problem of all that have the same cause, reason and cluster.
	cause string
	// noun is what the collapsed problems are counted in, as in "and 2 more Services".
	noun string
	// ofExport is set if it comes from a finding about a member's export.
	ofExport bool
	// mayBeTransient is set if a change in transit can look like this problem.
	// evidence is what such a change would alter between two looks.
	mayBeTransient bool
	evidence       string
	// unconfirmed is set if it may be transient, and the look before has not seen it.
	unconfirmed bool
}

// stage says when a remedy is safe to paste: what brings objects back goes before what deletes those that are left.
type stage int

const (
	recoverPolicies stage = iota - 1
	reconnect
	restoreExports
	restoreImports
	collectGarbage
	forceHolds
	warnings
)

func (p *Problem) order() stage {
	if p.Severity == SeverityWarning && p.stage == reconnect {
		return warnings
	}
	return p.stage
}

// target is a Service, or with no namespace, a policy.
type target struct{ namespace, name string }

func (t target) String() string { return strings.TrimPrefix(t.namespace+"/"+t.name, "/") }

func (t target) isPolicy() bool { return t.namespace == "" }

func (t target) key() types.NamespacedName {
	return types.NamespacedName{Namespace: t.namespace, Name: t.name}
}

func (t target) describe() string {
	if t.isPolicy() {
		return "policy " + t.name
	}
	return "Service " + t.String()
}

// targetOf is zero for a key of any other kind.
func targetOf(key mirror.Key) target {
	switch antrea.Kind(key.Kind) {
	case antrea.KindServiceImport, antrea.KindEndpoints, antrea.KindACNP:
		return target{key.Namespace, key.Name}
	}
	return target{}
}

// memberTarget is one Service or policy on one cluster.
type memberTarget struct {
	target
	// clusterID may be everyMember.
	clusterID string
}

// everyMember lets one cell stand for a whole row of the grid. When the leader is down, each
// export may be a problem on every member, and those cells would be too many to store.
const everyMember = "*"

func (at memberTarget) onEveryMember() memberTarget { return memberTarget{at.target, everyMember} }

// problemKey is equal for two looks that have seen the same problem, unchanged.
type problemKey struct{ reason, cluster, kind, namespace, name, evidence string }

func (p *Problem) key() problemKey {
	return problemKey{p.Reason, p.Cluster, p.Kind, p.Namespace, p.Name, p.evidence}
}

// collapse sorts the problems, and makes one of those that have one cause.
func collapse(problems []Problem) (collapsed []Problem) {
	slices.SortStableFunc(problems, compareProblems)
	for len(problems) > 0 {
		first := problems[0]
		others := 0
		for _, next := range problems[1:] {
			if !first.sharesCauseWith(&next) {
				break
			}
			first.absorb(&next)
			others++
		}
		if others > 0 {
			first.Message += " (and " + display.Count(others, "more "+first.noun) + ")"
		}
		collapsed = append(collapsed, first)
		problems = problems[others+1:]
	}
	return collapsed
}

// absorb has the problem stand for what the other breaks too.
func (p *Problem) absorb(other *Problem) {
	p.affected = append(p.affected, other.affected...)
	p.differing = append(p.differing, other.differing...)
	p.unreachable = append(p.unreachable, other.unreachable...)
}

// cells returns all that the problem breaks or may break, apart from what follows from unreachable and cutOff.
func (p *Problem) cells() []memberTarget { return slices.Concat(p.affected, p.differing, p.atRisk) }

func (p *Problem) sharesCauseWith(other *Problem) bool {
	return p.cause != "" && other.cause == p.cause && other.Reason == p.Reason && other.Cluster == p.Cluster
}

func compareProblems(a, b Problem) int {
	return cmp.Or(
		cmp.Compare(a.order(), b.order()),
		cmp.Compare(a.Severity, b.Severity),
		cmp.Compare(a.checkIndex, b.checkIndex),
		cmp.Compare(a.Reason, b.Reason),
		cmp.Compare(a.Cluster, b.Cluster),
		cmp.Compare(a.cause, b.cause),
		cmp.Compare(kindSortKey(a.Kind), kindSortKey(b.Kind)),
		cmp.Compare(a.Namespace, b.Namespace),
		cmp.Compare(a.Name, b.Name),
	)
}

// kindSortKey sorts a Service first, so that a collapsed problem names it and not the objects that go with it.
func kindSortKey(kind string) string {
	if kind == "Service" {
		return ""
	}
	return kind
}
