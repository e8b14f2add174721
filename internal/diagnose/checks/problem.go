package checks

import (
	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Problem is one thing that is wrong. A check must set its Reason, Cluster, Message and Remedy.
type Problem struct {
	// Severity is SeverityProblem unless the check sets it.
	Severity Severity `json:"severity"`
	Reason   string   `json:"reason"`
	// Cluster is where the cause is: a member's ID, or the leader's context.
	Cluster string `json:"cluster"`
	Object
	Message string `json:"message"`
	// Changes has the fields in which an outdated object differs, and is nil for any other.
	Changes report.Changes `json:"changes,omitempty"`
	// Remedy is for a shell: commands, and comments for what only a person can do.
	Remedy string `json:"remedy"`

	// The rest is for folding, ordering and laying out the problems.
	Stage  Stage `json:"-"`
	Impact `json:"-"`
	Group  Group `json:"-"`
	// Evidence is set if a change in transit can look like this problem. It is what such a change would alter,
	// or else stillThere. The problem counts only if two looks find it with the same evidence.
	Evidence string `json:"-"`
	// Obstacle is that of the finding which it comes from.
	Obstacle string `json:"-"`
	// Line is the place in All of the check that found it. Run sets it.
	Line int `json:"-"`
}

// stillThere is the Evidence of a problem that a change in transit would simply end.
const stillThere = "it is still there"

// unchanged is the Evidence of a problem that any write to the export may end.
func unchanged(export *antrea.Export) string { return "resourceVersion " + export.ResourceVersion }

// Severity says whether a problem fails the check.
type Severity string

// The severities.
const (
	// SeverityProblem makes the command exit 4.
	SeverityProblem Severity = "problem"
	// SeverityWarning is printed, and leaves the exit code as it is.
	SeverityWarning Severity = "warning"
)

// Count returns the number of problems with that severity.
func Count(problems []Problem, severity Severity) (count int) {
	for i := range problems {
		if problems[i].Severity == severity {
			count++
		}
	}
	return count
}

// Object is what to look at first.
type Object struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func exportObject(export *antrea.Export) Object {
	return Object{"ResourceExport", export.Namespace, export.Name}
}

func announceObject(s *model.Set, m *model.Member) Object {
	return Object{antrea.AnnounceKind, s.Leader.Namespace, antrea.AnnounceName(m.ID)}
}

func clusterSetObject(c *model.MemberCluster) Object {
	return Object{"ClusterSet", c.Namespace, c.ClusterSet.Name}
}

func configMapObject(file model.ConfigFile) Object {
	return Object{"ConfigMap", file.Namespace, file.ConfigMap}
}

func serviceExportObject(service model.Target) Object {
	return Object{"ServiceExport", service.Namespace, service.Name}
}

// importedObject is the Service or the policy that Antrea makes on a member.
func importedObject(target model.Target) Object {
	if target.IsPolicy() {
		return Object{Kind: model.PolicyKind, Name: antrea.ImportedPrefix + target.Name}
	}
	return Object{"Service", target.Namespace, antrea.ImportedPrefix + target.Name}
}

// Stage says when a remedy is safe to paste: what brings objects back goes before what deletes those that are left.
type Stage int

// The stages, in their order. Reconnect is the zero value.
const (
	RecoverPolicies Stage = iota - 1
	Reconnect
	RestoreExports
	RestoreImports
	CollectGarbage
	ForceHolds
	// Optional is taken for the stage of a warning that names none.
	Optional
)

// Group has the problems of one reason and cluster that share its Key printed as one.
type Group struct {
	// Key is empty for a problem that stands alone.
	Key string
	// Noun is what they are counted in, as in "and 2 more Services".
	Noun string
}

// IsAboutObjects is false for a problem that concerns a cluster as a whole.
func (p *Problem) IsAboutObjects() bool { return p.Group.Noun != "" || !p.Subject().IsZero() }
