// Package events turns reports into Kubernetes Events: one for each thing that
// an operator would ask about, never one for each object.
package events

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Recorder writes Events about Antrea's namespace, in that namespace. It stands in for client-go's
// broadcaster, which needs the right to patch Events, and which a one-shot run cannot wait for.
type Recorder struct {
	queue
	// active is the conditions that have had their Event, and still hold.
	active   sets.Set[string]
	problems knownProblems
	members  memberWrites
}

// NewRecorder returns a recorder for Antrea's namespace.
func NewRecorder(cluster *kube.Cluster, namespace string, log logr.Logger) *Recorder {
	events := &kube.Collection{Resource: kube.Core("Event", "events"), Cluster: cluster, Namespace: namespace}
	return &Recorder{queue: queue{events: events, log: log, added: make(chan struct{}, 1)}}
}

type event struct {
	eventType, reason, message string
}

// Record queues an Event for each thing that is new in a sweep. A dry run has none. Run or Flush writes them.
func (r *Recorder) Record(sweep *report.Report) {
	if sweep.DryRun {
		return
	}
	now, name := metav1.Now(), r.events.Namespace
	namespace := corev1.ObjectReference{APIVersion: "v1", Kind: "Namespace", Namespace: name, Name: name}
	news := slices.Concat(r.conditions(sweep), r.problems.update(sweep), r.members.events(sweep), sweepEvents(sweep))
	for _, e := range news {
		r.add(&corev1.Event{
			ObjectMeta:     metav1.ObjectMeta{GenerateName: "mcgc-" + sweep.Role + "."},
			InvolvedObject: namespace,
			Source:         corev1.EventSource{Component: "mcgc-" + sweep.Role},
			Type:           e.eventType,
			Reason:         e.reason,
			Message:        display.Text(e.message),
			FirstTimestamp: now,
			LastTimestamp:  now,
			Count:          1,
		})
	}
}

// conditions returns an event for each hold, for drift, and for each member half-way
// to its eviction, that the last sweep did not have.
func (r *Recorder) conditions(sweep *report.Report) []event {
	var fresh []event
	active := sets.New[string]()
	note := func(key string, e event) {
		active.Insert(key)
		if !r.active.Has(key) {
			fresh = append(fresh, e)
		}
	}
	for _, hold := range sweep.Holds {
		message := hold.Message
		if hold.Command != "" {
			message += ". To go on: " + hold.Command
		}
		note("hold/"+hold.Name+"/"+hold.Rule, event{corev1.EventTypeWarning, hold.Name, message})
	}
	if drifted := countByRule(sweep, report.Missing, report.Outdated); drifted != "" {
		message := "missing or outdated, as mcgc status shows: " + drifted
		message += nameObjects(sweep.Findings, hasOutcome(report.Missing, report.Outdated))
		note("drift", event{corev1.EventTypeWarning, reasonDriftFound, message})
	}
	for _, m := range sweep.Members {
		isHalfWay := m.State == report.MemberSilent && *m.EvictionInSeconds <= m.SilentSeconds
		if !isHalfWay || evicted(sweep, m.ClusterID) {
			continue
		}
		left := time.Duration(*m.EvictionInSeconds) * time.Second
		message := fmt.Sprintf("member %s has been silent since %s, and is stale in %s",
			m.ClusterID, m.LastHeard.Format(time.RFC3339), display.Span(left))
		note("member/"+m.ClusterID, event{corev1.EventTypeWarning, reasonEvictionApproaching, message})
	}
	r.active = active
	return fresh
}

func evicted(sweep *report.Report, clusterID string) bool {
	return slices.ContainsFunc(sweep.Findings, func(f report.Finding) bool {
		return f.Unit == clusterID && f.Outcome == report.Deleted
	})
}

// sweepEvents returns one event for all deletes, and one for all repairs.
func sweepEvents(sweep *report.Report) (events []event) {
	if deleted := countByRule(sweep, report.Deleted); deleted != "" {
		message := "deleted " + deleted + nameObjects(sweep.Findings, hasOutcome(report.Deleted))
		events = append(events, event{corev1.EventTypeNormal, reasonSwept, message})
	}
	if repaired := countByRule(sweep, report.Repaired); repaired != "" {
		message := "repaired " + repaired + nameObjects(sweep.Findings, hasOutcome(report.Repaired))
		events = append(events, event{corev1.EventTypeNormal, reasonRepaired, message})
	}
	return events
}

// countByRule words the objects with those outcomes, in all and by rule. It is empty if there are none.
func countByRule(sweep *report.Report, outcomes ...report.Outcome) string {
	var byRule []string
	all := 0
	for _, rule := range slices.Sorted(maps.Keys(sweep.Rules)) {
		objects := 0
		for _, outcome := range outcomes {
			objects += sweep.Rules[rule][outcome]
		}
		all += objects
		if objects > 0 {
			byRule = append(byRule, fmt.Sprintf("%s %d", rule, objects))
		}
	}
	if all == 0 {
		return ""
	}
	return display.Count(all, "object") + ": " + strings.Join(byRule, ", ")
}
