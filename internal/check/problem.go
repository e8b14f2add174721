package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// Severity says whether a problem fails the check.
type Severity string

// The severities.
const (
	Fault   Severity = "problem"
	Warning Severity = "warning"
)

// The reasons, beside those of member.Obstacle and the names of holds.
const (
	LeaderUnreachable  = "LeaderUnreachable"
	LeaderUntrusted    = "LeaderUntrusted"
	TokenRefused       = "TokenRefused"
	ClusterSetMismatch = "ClusterSetMismatch"
	TokenExpiring      = "TokenExpiring"
	MemberSilent       = "MemberSilent"
	HeartbeatStopped   = report.HeartbeatStopped
	ClockSkew          = "ClockSkew"
	DuplicateClusterID = "DuplicateClusterID"
	CIDROverlap        = "CIDROverlap"
	NoGateway          = "NoGateway"
	ExportConflict     = "ExportConflict"
	ImportPending      = "ImportPending"
	NameTaken          = "NameTaken"
	Stale              = "Stale"
	Outdated           = "Outdated"
	Missing            = "Missing"
	Stuck              = "Stuck"
	Drained            = "Drained"
	DrainStuck         = "DrainStuck"
	LeftoverSlices     = report.LeftoverSlices
	Parked             = "Parked"
	LeftoverAccess     = report.LeftoverAccess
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
	// Remedy is for a shell: commands, and comments for what only a person can do.
	Remedy string `json:"remedy"`

	family int
	// stage orders the remedies. That of most problems is zero, which is reconnect.
	stage stage
	// touches has the Services and policies that it breaks, and where.
	touches []touch
	// cause, if set, makes one problem of all that share it, their reason and their cluster.
	cause string
	// unit is what the merged problems are counted in.
	unit string
	// ofExport is set if it comes from a finding about a member's export.
	ofExport bool
	// mayPass is set if a change in transit can look like it, and evidence is what that change would alter.
	mayPass  bool
	evidence string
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
	heedWarnings
)

func (p *Problem) order() stage {
	if p.Severity == Warning && p.stage == reconnect {
		return heedWarnings
	}
	return p.stage
}

// thing is a Service, or with no namespace, a policy.
type thing struct{ namespace, name string }

func (t thing) String() string { return strings.TrimPrefix(t.namespace+"/"+t.name, "/") }

// thingOf is zero for a key of any other kind.
func thingOf(key mirror.Key) thing {
	switch antrea.Kind(key.Kind) {
	case antrea.KindServiceImport, antrea.KindEndpoints, antrea.KindACNP:
		return thing{key.Namespace, key.Name}
	}
	return thing{}
}

type touch struct {
	thing
	clusterID string
}

type sighting struct{ reason, cluster, kind, namespace, name, evidence string }

func (p *Problem) sighting() sighting {
	return sighting{p.Reason, p.Cluster, p.Kind, p.Namespace, p.Name, p.evidence}
}

// merge sorts the problems, and makes one of those that have one cause.
func merge(problems []Problem) (merged []Problem) {
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.order(), b.order()), cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.family, b.family),
			cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Cluster, b.Cluster),
			cmp.Compare(a.cause, b.cause), cmp.Compare(rank(a.Kind), rank(b.Kind)), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	for len(problems) > 0 {
		first, others := problems[0], 0
		for _, next := range problems[1:] {
			if first.cause == "" || next.cause != first.cause || next.Reason != first.Reason || next.Cluster != first.Cluster {
				break
			}
			first.touches, others = append(first.touches, next.touches...), others+1
		}
		if others > 0 {
			first.Message += " (and " + report.Count(others, "more "+first.unit) + ")"
		}
		merged, problems = append(merged, first), problems[others+1:]
	}
	return merged
}

// rank lets a Service speak for the objects that go with it.
func rank(kind string) string {
	if kind == "Service" {
		return ""
	}
	return kind
}
