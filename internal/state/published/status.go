package published

import (
	"slices"
	"strings"
	"time"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// These limits keep a status well within the 256 KiB that an object's annotations may have.
const (
	maxObjects      = 200
	maxErrors       = 10
	maxMessageBytes = 1000
)

// Status is how a controller's latest sweep went. Its times are by the API server's clock.
type Status struct {
	// Time is when the controller wrote this.
	Time time.Time `json:"time"`
	// Holds has one entry for each name.
	Holds []Hold `json:"holds,omitempty"`
	// Errors has the sweep's first errors and failed writes.
	Errors []string `json:"errors,omitempty"`
	// NotStored has the first of the objects whose repair the server has altered.
	NotStored []Object `json:"notStored,omitempty"`
	// FailingSince is when the present run of sweeps with Errors began, or zero.
	FailingSince time.Time `json:"failingSince,omitzero"`
	// UsesLease is set if the controller has --leader-elect.
	UsesLease bool `json:"usesLease,omitempty"`
	// KeepsOrders is set by a leader controller that keeps the members in maintenance drained.
	KeepsOrders bool `json:"keepsOrders,omitempty"`
	// Timers is what a leader controller hands on to the next.
	Timers *report.Timers `json:"timers,omitempty"`
	// ClockAheadSeconds is how far the controller's own clock, by which it renews the Lease, is ahead of the server's.
	ClockAheadSeconds int64 `json:"clockAheadSeconds,omitempty"`
}

// Hold is a hold that stands in the controller.
type Hold struct {
	Name    string `json:"name"`
	Message string `json:"message"`
	// Count is the number of objects that it covers.
	Count int `json:"count"`
	// Objects has the first of them, and only for Contested. A reader can work out the other holds by itself.
	Objects []Object `json:"objects,omitempty"`
}

// IsCutShort reports whether the hold may cover more than its Objects.
func (h Hold) IsCutShort() bool { return len(h.Objects) >= maxObjects }

// Object names an object that is held.
type Object struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

func (o Object) String() string {
	return o.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")
}

func holdsOf(sweep *report.Report) []Hold {
	var holds []Hold
	for _, hold := range sweep.Holds {
		earlier := slices.IndexFunc(holds, func(other Hold) bool { return other.Name == hold.Name })
		if earlier >= 0 { // MassDeletion stands once for each rule
			holds[earlier].Count += hold.Objects
			continue
		}
		entry := Hold{Name: hold.Name, Message: shorten(hold.Message), Count: hold.Objects}
		if hold.Name == stale.Contested {
			entry.Objects = objectsWith(sweep, report.Held, stale.Contested)
		}
		holds = append(holds, entry)
	}
	return holds
}

func objectsWith(sweep *report.Report, outcome report.Outcome, reason string) []Object {
	var objects []Object
	for _, f := range sweep.Findings {
		if f.Outcome != outcome || f.Reason != reason {
			continue
		}
		object := Object{Kind: f.Kind, Namespace: f.Namespace, Name: f.Name}
		if !slices.Contains(objects, object) { // a replace has two writes to one object
			objects = append(objects, object)
		}
		if len(objects) == maxObjects {
			break
		}
	}
	return objects
}

// errorsOf counts failed writes too, as the metric of the last good sweep does. A controller that may read
// but not write has no other error.
func errorsOf(sweep *report.Report) []string {
	var messages []string
	for _, failure := range sweep.Errors[:min(len(sweep.Errors), maxErrors)] {
		messages = append(messages, shorten(failure.Message))
	}
	for _, f := range sweep.Findings {
		if len(messages) == maxErrors {
			break
		}
		if f.Outcome == report.Failed {
			object := Object{Kind: f.Kind, Namespace: f.Namespace, Name: f.Name}
			messages = append(messages, shorten(object.String()+": "+f.Message))
		}
	}
	return messages
}

func shorten(message string) string {
	if len(message) <= maxMessageBytes {
		return message
	}
	return strings.ToValidUTF8(message[:maxMessageBytes], "") + "..."
}
