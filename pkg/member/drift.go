package member

import (
	"fmt"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// driftJudge finds the objects whose source exists, but which are missing or outdated.
type driftJudge struct{ planner }

// slot is the namespace and name at which Antrea keeps an object, whether or not the object exists.
type slot struct {
	kube.Meta
	source mirror.Key
	// toReplace is a Service that is to be made anew, as the look found it. It is judged in place of
	// the present one, so that the first write of its repair does not call off the second.
	toReplace *antrea.Local
}

func slotOf(objects *kube.Collection, namespace, name string, source mirror.Key) slot {
	return slot{Meta: kube.Meta{Collection: objects, Namespace: namespace, Name: name}, source: source}
}

func (j driftJudge) rules() []stale.Rule {
	if j.leader.ClusterID == "" {
		return j.importRules()
	}
	return slices.Concat(j.importRules(), j.exportRules())
}

// driftRule declares a rule that finds, and may repair, what is missing or outdated.
// The fields that stale.Rule has too mean the same here.
type driftRule struct {
	name   string
	family string
	// objects need no fresh list: a create fails if the object exists, and every other write has a precondition.
	objects *kube.Collection
	slots   func(mirror.View) iter.Seq[slot]
	judge   func(mirror.View, slot) stale.Verdict

	sources, optional []*kube.Collection
	keepMarks         keepMarks
	noMassHold        bool
	// repairs is set if the rule takes its steps.
	repairs bool
}

// build adds what all of a member's drift rules share: the keep marks, and the guards of a repair.
func (d driftRule) build(j driftJudge) stale.Rule {
	mode := stale.ReportDrift
	if d.repairs {
		mode = stale.RepairDrift
	}
	sources := d.sources
	var check func(mirror.View) error
	if d.repairs && j.joined {
		sources = append(slices.Clip(sources), j.leader.heartbeat.announces.Collection, j.clusterSets.Collection)
		check = j.checkSameLeader
	}

	return stale.Rule{
		Name:       d.name,
		Family:     d.family,
		Drift:      mode,
		Dependents: d.objects,
		Sources:    d.keepMarks.addTo(sources),
		Optional:   append(slices.Clip(d.optional), j.settings.Collection),
		Hints:      []*kube.Collection{d.objects},
		Subjects:   d.slotsToReport,
		Judge: func(view mirror.View, subject kube.Object) stale.Verdict {
			verdict := d.judge(view, *subject.(*slot))
			if d.repairs && verdict.State == stale.Stale {
				verdict = withObstacle(j.obstacleToRepair(view), verdict)
			}
			return d.keepMarks.protect(view, subject, verdict)
		},
		Check:      check,
		NoMassHold: d.noMassHold,
	}
}

// slotsToReport returns the slots that are judged stale or foreign. They are the rule's subjects.
func (d driftRule) slotsToReport(view mirror.View) (subjects []kube.Object) {
	claimed := sets.New[[2]string]() // of two Services whose exports would share a name, the first gets it
	for s := range d.slots(view) {
		state := d.judge(view, s).State
		name := [2]string{s.Namespace, s.Name}
		firstToClaim := state == stale.Stale && !claimed.Has(name)
		if state == stale.Foreign || firstToClaim {
			subjects = append(subjects, new(s))
		}
		if state == stale.Stale {
			claimed.Insert(name)
		}
	}
	return subjects
}

// knownSettings returns Antrea's settings. If they cannot be read, it returns empty ones and an obstacle.
func (r *Role) knownSettings(view mirror.View) (*antrea.Settings, *stale.Obstacle) {
	if settings, _ := antrea.ReadSettings(view, r.settings); settings != nil {
		return settings, nil
	}
	return &antrea.Settings{}, settingsUnknown
}

func (r *Role) noteUnknownSettings(view mirror.View, sweep *report.Report) {
	const withoutSettings = "labels are not checked for drift, and no export is created or rewritten: "
	failsSweep := view.Err(r.settings.Collection) != nil && !view.Forbidden(r.settings.Collection)
	if _, err := antrea.ReadSettings(view, r.settings); err != nil && !failsSweep {
		sweep.Note(withoutSettings + err.Error())
	}
}

var upToDate = stale.Verdict{State: stale.Live}

// missing returns the verdict that creates an object. A create destroys nothing, so it does not count towards
// MassDeletion.
func missing[G any](s slot, goal G, message string, create stale.Write) stale.Verdict {
	return stale.Verdict{
		State:    stale.Stale,
		Drift:    report.Missing,
		Reason:   report.ReasonMissing,
		Message:  message,
		Objects:  []*kube.Meta{&s.Meta},
		Evidence: "missing",
		Goal:     fmt.Sprint(goal),
		Expected: true,
		Steps:    []stale.Step{{Writes: []stale.Write{create}}},
	}
}

// observed is what a look has seen of an object that exists.
type observed struct {
	content, editor string
	changes         []diff.Change
}

func observe(object *antrea.Local, changes []diff.Change) observed {
	return observed{object.Content(), object.Editor(), changes}
}

// outdated returns the verdict that changes or deletes the write's object. The grace period runs for as long as
// the object's content stays the same.
func outdated[G any](object observed, goal G, message string, write stale.Write) stale.Verdict {
	if object.editor != "" {
		message += " (its latest field manager is " + object.editor + ")"
	}
	return stale.Verdict{
		State:    stale.Stale,
		Drift:    report.Outdated,
		Reason:   report.ReasonOutdated,
		Message:  message,
		Objects:  []*kube.Meta{write.Object},
		Changes:  object.changes,
		Evidence: object.content,
		Goal:     fmt.Sprint(goal),
		Steps:    []stale.Step{{Writes: []stale.Write{write}}},
	}
}

// goalDeleted is the goal of a repair that deletes.
const goalDeleted = "unwanted"

// withSourceUIDs adds the UIDs of the objects that ask for a repair to its goal. If one of them is recreated, as a
// namespace often is in a test cluster, the next repair then counts as a new one and not as one that was undone.
func withSourceUIDs(verdict stale.Verdict, sources ...types.UID) stale.Verdict {
	if verdict.State == stale.Stale && verdict.Goal != goalDeleted {
		verdict.Goal += fmt.Sprint(sources)
	}
	return verdict
}

// verified has the engine compare the server's reply with the goal.
func verified(write stale.Write, verify antrea.Verifier) stale.Write {
	write.Verify = verify
	return write
}

func nameTaken(object *kube.Meta, message string) stale.Verdict {
	return stale.Verdict{
		State:   stale.Foreign,
		Reason:  report.ReasonNameTaken,
		Message: message,
		Objects: []*kube.Meta{object},
	}
}
