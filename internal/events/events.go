// Package events turns reports into Kubernetes Events: one for each thing that
// an operator would ask about, never one for each object.
package events

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/report"
)

// timeLimit keeps a server that is slow to take Events from delaying a sweep.
const timeLimit = 5 * time.Second

// Recorder writes Events about Antrea's namespace, in that namespace. It writes
// them at once, because a one-shot run would exit before a broadcaster had.
type Recorder struct {
	events *kube.Collection
	log    logr.Logger
	// standing is the conditions that have had their Event, and still hold.
	standing sets.Set[string]
}

// NewRecorder returns a recorder for Antrea's namespace.
func NewRecorder(cluster *kube.Cluster, namespace string, log logr.Logger) *Recorder {
	return &Recorder{events: &kube.Collection{Resource: kube.Core("Event", "events"), Cluster: cluster, Namespace: namespace}, log: log}
}

type event struct {
	kind, reason, message string
}

// Record writes what is new in a sweep. A dry run writes nothing.
func (r *Recorder) Record(ctx context.Context, sweep *report.Report) {
	if sweep.DryRun {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeLimit)
	defer cancel()
	for _, e := range slices.Concat(r.conditions(sweep), deeds(sweep)) {
		now := metav1.Now()
		err := kube.Create(ctx, r.events, &corev1.Event{
			ObjectMeta:     metav1.ObjectMeta{GenerateName: "mcgc-" + sweep.Role + "."},
			InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Namespace", Namespace: r.events.Namespace, Name: r.events.Namespace},
			Source:         corev1.EventSource{Component: "mcgc-" + sweep.Role},
			Type:           e.kind, Reason: e.reason, Message: report.Text(e.message),
			FirstTimestamp: now, LastTimestamp: now, Count: 1,
		})
		if err != nil {
			r.log.Info("Cannot record an Event", "reason", e.reason, "error", report.Text(err.Error()))
			return
		}
	}
}

// conditions returns an event for each hold, and each member half-way to its
// eviction, that the last sweep did not have.
func (r *Recorder) conditions(sweep *report.Report) []event {
	var fresh []event
	standing := sets.New[string]()
	note := func(key string, e event) {
		standing.Insert(key)
		if !r.standing.Has(key) {
			fresh = append(fresh, e)
		}
	}
	for _, hold := range sweep.Holds {
		note("hold/"+hold.Name+"/"+hold.Rule, event{corev1.EventTypeWarning, hold.Name, hold.Message + ". To go on: " + hold.Command})
	}
	for _, m := range sweep.Members {
		if m.State == report.MemberSilent && *m.EvictionInSeconds <= m.SilentSeconds && !evicted(sweep, m.ClusterID) {
			note("member/"+m.ClusterID, event{corev1.EventTypeWarning, "EvictionApproaching", fmt.Sprintf(
				"member %s has been silent since %s, and is stale in %s", m.ClusterID, m.LastHeard.Format(time.RFC3339), report.Span(time.Duration(*m.EvictionInSeconds)*time.Second))})
		}
	}
	r.standing = standing
	return fresh
}

func evicted(sweep *report.Report, clusterID string) bool {
	return slices.ContainsFunc(sweep.Findings, func(f report.Finding) bool { return f.Unit == clusterID && f.Outcome == report.Deleted })
}

// deeds returns an event for each eviction and put-back, and one for all deletes.
func deeds(sweep *report.Report) []event {
	deleted, restored, why := map[string]int{}, map[string]int{}, map[string]string{}
	for _, f := range sweep.Findings {
		switch {
		case f.Outcome == report.Deleted && f.Unit != "":
			deleted[f.Unit]++
			why[f.Unit] = cmp.Or(why[f.Unit], f.Message)
		case f.Outcome == report.Restored:
			restored[f.Unit]++
		}
	}

	var events []event
	for _, id := range slices.Sorted(maps.Keys(deleted)) {
		events = append(events, event{corev1.EventTypeWarning, "MemberEvicted", why[id] + "; deleted " + report.Count(deleted[id], "object")})
	}
	for _, id := range slices.Sorted(maps.Keys(restored)) {
		events = append(events, event{corev1.EventTypeNormal, "ExportsRestored", "member " + id + " is back; put back " + report.Count(restored[id], "export")})
	}
	var byRule []string
	for _, rule := range slices.Sorted(maps.Keys(sweep.Rules)) {
		if n := sweep.Rules[rule][report.Deleted]; n > 0 {
			byRule = append(byRule, fmt.Sprintf("%s %d", rule, n))
		}
	}
	if len(byRule) > 0 {
		events = append(events, event{corev1.EventTypeNormal, "Swept", "deleted " + report.Count(sweep.Summary[report.Deleted], "object") + ": " + strings.Join(byRule, ", ")})
	}
	return events
}
