package repair

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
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

var importRules, exportRules = member.ImportRuleNames(), member.ExportRuleNames()

func (c *Cluster) stageOf(rule *stale.Rule) stage {
	isLeader := c.Role.Name() == leader.Name
	switch {
	case isLeader && rule.Urgent:
		return parkedOrDrained
	case isLeader:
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

// applyStage makes the writes that were shown for one stage. It only reads earlier, which other clusters share.
func (c *Cluster) applyStage(ctx context.Context, current stage, earlier *earlierStages) *report.Report {
	if err := c.readControllerAgain(ctx); err != nil {
		failed := report.New(c.done.Role, false)
		failed.Fail(err.Error())
		return failed
	}
	engine := c.engine()
	engine.Withhold = func(writes []stale.PlannedWrite) string { return c.reasonToWithhold(writes, current, earlier) }
	result := engine.SweepToEnd(ctx)
	c.noteForbiddenSources(result)

	// What is worth telling is the stage's writes, and what kept one from being made.
	return only(result.Report, func(f report.Finding) bool {
		wasShown := c.shown[objectOfFinding(f)].stage == current
		return f.Outcome.IsWrite() || f.Outcome == report.Failed || wasShown && f.Outcome != report.Live
	})
}

// add takes in what a stage has come to on one cluster.
func (e *earlierStages) add(c *Cluster, ended stage) {
	sweep := c.latestStage
	hasFailedToRead := len(sweep.Errors) > 0 || c.wasForbiddenSources
	isCreate := func(write shownWrite) bool { return write.creates }
	if hasFailedToRead && slices.ContainsFunc(c.shownIn(ended), isCreate) {
		e.failedToCreate = true
	}
	for _, f := range sweep.Findings {
		shown := c.shown[objectOfFinding(f)]
		if shown.creates && !f.Outcome.IsWrite() {
			e.failedToCreate = true
		}
		if f.Outcome == report.Repaired {
			e.repairedImports.Insert(shown.imported)
		}
	}
}

func (c *Cluster) shownIn(stage stage) (writes []shownWrite) {
	for _, write := range c.shown {
		if write.stage == stage {
			writes = append(writes, write)
		}
	}
	return writes
}
