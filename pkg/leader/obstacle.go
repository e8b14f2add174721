package leader

import (
	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// The reasons why an import cannot be repaired. A finding has one as its Obstacle.
const (
	// ExportConflict means that Antrea refuses an export of the Service, or that its exports disagree.
	ExportConflict = "ExportConflict"
	// ExportTerminating means that Antrea has yet to finish with a deleted export of the Service.
	ExportTerminating = "ExportTerminating"
	// ExportUnclear means that an export of the Service is not as a member writes it.
	ExportUnclear = "ExportUnclear"
	// PolicyConflict means that the policy has several exports.
	PolicyConflict = "PolicyConflict"
	// NameTaken means that the import of something else has the name that this one needs.
	NameTaken = report.ReasonNameTaken
)

var severalPolicyExports = &stale.Obstacle{Reason: PolicyConflict, Message: "the policy has more than one export"}

func obstacleOf(reason string, export *antrea.Export, fault string) *stale.Obstacle {
	return &stale.Obstacle{Reason: reason, Message: "export " + export.Name + " " + fault}
}

func nameTakenBy(other *antrea.Import) *stale.Obstacle {
	message := "the import of " + antrea.Describe(other.Needs) + " has its name"
	return &stale.Obstacle{Reason: NameTaken, Message: message}
}
