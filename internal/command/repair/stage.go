package repair

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// stage is one kind of object. Its value is for a line of progress.
type stage string

const (
	membersExports  stage = "the members' exports"
	parkedOrDrained stage = "what is parked or drained"
	leadersImports  stage = "the leader's imports"
	importedObjects stage = "the members' imported objects"
)

// stages has each source before what depends on it. So nothing is deleted for want of a source that is being repaired.
var stages = []stage{membersExports, parkedOrDrained, leadersImports, importedObjects}

var importRules = member.ImportRuleNames()

func stageOf(role string, rule *stale.Rule) stage {
	switch {
	case role == leader.Name && rule.Urgent:
		return parkedOrDrained
	case role == leader.Name:
		return leadersImports
	case slices.Contains(importRules, rule.Name):
		return importedObjects
	}
	return membersExports
}

// earlierStages is what the stages so far have come to, in one ClusterSet.
type earlierStages struct {
	// failedToCreate is set if something that was shown as missing still is, or may be.
	failedToCreate  bool
	repairedImports sets.Set[types.NamespacedName]
}
