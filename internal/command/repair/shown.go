package repair

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// The reasons for which the gate has a write wait.
const (
	isOfPolicy    = "repair deletes no policy, and no policy's import"
	isNotShown    = "it is not as the dry run showed it, so it is left for the next run"
	isNotInStage  = "it is written in another stage"
	mayLackSource = "nothing is deleted while a source could not be made"
)

// gate is a role that makes only the writes which its dry run has shown. It has the others wait.
// They stay stale, and so the holds count as they do in a run of the role itself.
type gate struct {
	stale.Role
	controller *published.Settings

	// stage is empty during the dry run.
	stage   stage
	earlier earlierStages

	// mu guards shown during the dry run. After that, it is only read.
	mu    sync.Mutex
	shown map[object]plannedWrite
	// policies has the dry run's findings about the policies that it would have deleted.
	policies []report.Finding
	// wasForbiddenSources is set if a sweep has lacked a right that it takes to find a missing source.
	wasForbiddenSources bool
}

// object names what a write goes to.
type object struct {
	cluster, kind, namespace, name string
}

func objectOf(meta *kube.Meta) object {
	return object{meta.Collection.Cluster.Name, meta.Collection.Kind, meta.Namespace, meta.Name}
}

func objectOfFinding(f report.Finding) object { return object{f.Cluster, f.Kind, f.Namespace, f.Name} }

// plannedWrite is what the dry run has seen of one write.
type plannedWrite struct {
	action
	goal   string
	rights []kube.Right
	// imported is set for a write to an import.
	imported types.NamespacedName
}

func (w plannedWrite) creates() bool { return w.verbs == "create" }

// importOf names the Service or policy that an imported object belongs to.
func importOf(object *kube.Meta) types.NamespacedName {
	name := strings.TrimPrefix(object.Name, antrea.ImportedPrefix)
	return types.NamespacedName{Namespace: object.Namespace, Name: name}
}

// action must be the same in the dry run and after grace. That is what a grace period asks of any write.
type action struct {
	stage    stage
	verbs    string
	uid      types.UID
	evidence string
}

func actionOf(stage stage, verdict *stale.Verdict, write *stale.Write) action {
	return action{stage, strings.Join(write.Verbs(), ","), write.Object.UID, verdict.Evidence}
}

func newGate(role stale.Role, controller *published.Settings) *gate {
	return &gate{Role: role, controller: controller, shown: map[object]plannedWrite{}}
}

// Plan implements stale.Role.
func (g *gate) Plan(ctx context.Context, reader stale.Reader, sweep *report.Report) (stale.Plan, error) {
	plan, err := g.Role.Plan(ctx, reader, sweep)
	plan.Rules = slices.DeleteFunc(slices.Clone(plan.Rules), g.evictsOrDrains)
	for i, rule := range plan.Rules {
		plan.Rules[i].Judge = func(view mirror.View, subject kube.Object) stale.Verdict {
			return g.pass(&rule, subject, rule.Judge(view, subject))
		}
	}
	ownHolds := plan.Holds
	plan.Holds = func(view mirror.View, tallies []stale.Tally) (holds []stale.Hold) {
		if forbidsSources(view, g.Name(), plan.Rules) {
			g.wasForbiddenSources = true
		}
		if ownHolds != nil {
			holds = ownHolds(view, tallies)
		}
		return withControllersHolds(holds, g.controller)
	}
	return plan, err
}

func (g *gate) evictsOrDrains(rule stale.Rule) bool {
	drains := rule.Wording != nil && rule.Wording.Done == report.Drained
	evicts := g.Name() == leader.Name && rule.Name == "member" && !rule.Urgent
	return drains || evicts
}

// pass returns the verdict with the writes that may be made now. The others get a reason to wait.
func (g *gate) pass(rule *stale.Rule, subject kube.Object, verdict stale.Verdict) stale.Verdict {
	writes := writesOf(&verdict)
	switch {
	case verdict.State != stale.Stale:
		return verdict
	case verdict.Obstacle != nil: // the check that follows reports it
		obstacle := *verdict.Obstacle
		obstacle.Noted = true
		verdict.Obstacle = &obstacle
		return verdict
	case len(writes) == 0: // such as the expiry of what is parked, which a dry run cannot show
		return stale.Verdict{}
	}

	var wait string
	switch {
	case deletesPolicy(subject, writes):
		wait = isOfPolicy
	case g.stage == "":
		g.note(rule, subject, &verdict, writes)
	default:
		wait = g.reasonToWait(rule, &verdict, writes)
	}
	for _, write := range writes {
		if wait != "" {
			write.Wait = wait
		}
	}
	return verdict
}

func writesOf(verdict *stale.Verdict) (writes []*stale.Write) {
	for _, step := range verdict.Steps {
		for i := range step.Writes {
			writes = append(writes, &step.Writes[i])
		}
	}
	return writes
}

func onlyDeletes(write *stale.Write) bool { return slices.Equal(write.Verbs(), []string{"delete"}) }

func deletesPolicy(subject kube.Object, writes []*stale.Write) bool {
	return concernsPolicy(subject) && slices.ContainsFunc(writes, onlyDeletes)
}

func concernsPolicy(subject kube.Object) bool {
	if imported, isImport := subject.(*antrea.Import); isImport {
		return imported.Kind == antrea.KindACNP
	}
	collection := subject.Metadata().Collection
	return collection != nil && collection.Kind == "ClusterNetworkPolicy"
}

// note remembers the writes of a verdict in the dry run.
func (g *gate) note(rule *stale.Rule, subject kube.Object, verdict *stale.Verdict, writes []*stale.Write) {
	var toWatch []kube.Right
	for _, source := range rule.Sources {
		if !slices.Contains(rule.Optional, source) {
			toWatch = append(toWatch, source.Rights("watch")...)
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, write := range writes {
		target := write.Object
		planned := plannedWrite{action: actionOf(stageOf(g.Name(), rule), verdict, write), goal: verdict.Goal}
		planned.rights = slices.Clone(toWatch)
		for _, verb := range write.Verbs() {
			right := kube.Right{Collection: target.Collection, Verb: verb, Namespace: target.Namespace}
			planned.rights = append(planned.rights, right)
		}
		if imported, isImport := subject.(*antrea.Import); isImport {
			planned.imported = types.NamespacedName{Namespace: imported.Needs.Namespace, Name: imported.Needs.Name}
		}
		g.shown[objectOf(target)] = planned
	}
}

// keepShown forgets the writes that the dry run has judged, but has not shown: those that are held or kept.
func (g *gate) keepShown(dryRun *report.Report) {
	isShown := map[object]bool{}
	for _, f := range dryRun.Findings {
		if isPlanned(f) {
			isShown[objectOfFinding(f)] = true
		}
		if message, isLeft := strings.CutSuffix(f.Message, "; "+isOfPolicy); isLeft {
			f.Message = message
			g.policies = append(g.policies, f)
		}
	}
	maps.DeleteFunc(g.shown, func(o object, _ plannedWrite) bool { return !isShown[o] })
}

// reasonToWait is empty if the verdict's writes may be made.
func (g *gate) reasonToWait(rule *stale.Rule, verdict *stale.Verdict, writes []*stale.Write) string {
	wasShown := func(write *stale.Write) bool {
		shown := g.shown[objectOf(write.Object)]
		importWasRepaired := g.earlier.repairedImports.Has(importOf(write.Object))
		// A create has shown no content, and so has no goal to keep to.
		hasGoal := shown.goal == verdict.Goal || shown.creates() || importWasRepaired
		return shown.action == actionOf(g.stage, verdict, write) && hasGoal
	}
	switch {
	case stageOf(g.Name(), rule) != g.stage:
		return isNotInStage
	case !slices.ContainsFunc(writes, wasShown):
		return isNotShown
	case g.earlier.failedToCreate && slices.ContainsFunc(writes, onlyDeletes):
		return mayLackSource
	}
	return ""
}

// open begins a stage, and reports whether the dry run has shown any write in it.
func (g *gate) open(stage stage, earlier earlierStages) bool {
	g.stage = stage
	g.earlier = earlier
	return g.hasShown(func(plannedWrite) bool { return true })
}

// close ends the stage, and adds what it has come to to that of the earlier ones.
func (g *gate) close(sweep *report.Report, outcome *earlierStages) {
	hasFailedToRead := len(sweep.Errors) > 0 || g.wasForbiddenSources
	if hasFailedToRead && g.hasShown(plannedWrite.creates) {
		outcome.failedToCreate = true
	}
	for _, f := range sweep.Findings {
		shown := g.shown[objectOfFinding(f)]
		if shown.creates() && !f.Outcome.IsWrite() {
			outcome.failedToCreate = true
		}
		if f.Outcome == report.Repaired {
			outcome.repairedImports.Insert(shown.imported)
		}
	}
}

func (g *gate) hasShown(test func(plannedWrite) bool) bool {
	for _, write := range g.shown {
		if write.stage == g.stage && test(write) {
			return true
		}
	}
	return false
}

// isNews picks the findings of a stage that are worth telling: its writes, and what kept one from being made.
func (g *gate) isNews(f report.Finding) bool {
	wasShown := g.shown[objectOfFinding(f)].stage == g.stage
	return f.Outcome.IsWrite() || f.Outcome == report.Failed || wasShown && f.Outcome != report.Live
}
