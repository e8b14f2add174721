package published

import (
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/internal/output/display"
)

const (
	// handover is how long a Lease may be free before its controller counts as down. A standby takes it within
	// 5 s. The rest is for a rollout that stops the old Pod before it starts the new one.
	handover = 30 * time.Second
	// staleReport is the age at which a status is no sign of life. It allows for two writes that fail.
	staleReport = 3 * time.Minute
	// failingAfter is how long sweeps must fail to count. It outlasts the restart of an API server.
	failingAfter = time.Minute
)

// HealthState says whether a controller can be relied on.
type HealthState string

// The states of a controller.
const (
	// Running means that it is alive, and is not known to be failing.
	Running HealthState = "running"
	// Down means that its Lease has run out or was released, or that it has no Lease and its status is old.
	Down HealthState = "down"
	// Failing means that each of its sweeps has failed for a minute or more.
	Failing HealthState = "failing"
	// HealthUnknown means that there is too little to tell by, or that the Lease may be changing hands.
	HealthUnknown HealthState = "unknown"
)

// The reasons of the warnings about a controller.
const (
	// ReasonControllerDown goes with the state Down.
	ReasonControllerDown = "ControllerDown"
	// ReasonControllerFailing goes with the state Failing.
	ReasonControllerFailing = "ControllerFailing"
)

// Health is what a reader makes of a controller's Lease and Status.
type Health struct {
	State HealthState `json:"state"`
	// Message says why, as in "its Lease ran out 5m ago". It is empty for Running. It may quote a cluster's text.
	Message string `json:"message,omitempty"`
}

// Broken reports whether the controller is known to be down or failing, so that nothing may be promised in its name.
func (h Health) Broken() bool { return h.State == Down || h.State == Failing }

// signsOfLife is all that was read of a controller. Each part may be nil.
type signsOfLife struct {
	status   *Status
	lease    *lease
	leaseErr error
}

// health takes the server's time.
func (s signsOfLife) health(now time.Time) Health {
	if now.IsZero() {
		return Health{HealthUnknown, "the server's replies do not give its time"}
	}
	if s.leaseIsFree(now) {
		return s.afterLease(now)
	}
	if s.status == nil {
		return s.withoutStatus()
	}

	age := now.Sub(s.status.Time)
	if age >= staleReport && s.lease != nil {
		return Health{HealthUnknown, "it holds its Lease, but its last report is " + display.Span(age) + " old"}
	}
	if age >= staleReport {
		return Health{Down, "its last report is " + display.Span(age) + " old"}
	}

	fails := len(s.status.Errors) > 0 && !s.status.FailingSince.IsZero()
	failingFor := now.Sub(s.status.FailingSince)
	if fails && failingFor >= failingAfter {
		return Health{Failing, "its sweeps have failed for " + display.Span(failingFor) + ": " + s.status.Errors[0]}
	}
	return Health{State: Running}
}

func (s signsOfLife) leaseIsFree(now time.Time) bool {
	return s.lease != nil && (s.lease.released || now.After(s.lease.end(s.status)))
}

func (s signsOfLife) afterLease(now time.Time) Health {
	free := max(now.Sub(s.lease.end(s.status)), 0)
	message := "its Lease ran out " + display.Span(free) + " ago"
	if s.lease.released {
		message = "its Lease was released " + display.Span(free) + " ago"
	}
	if free < handover {
		return Health{HealthUnknown, message + ", and another replica may be about to take it"}
	}
	return Health{Down, message}
}

func (s signsOfLife) withoutStatus() Health {
	switch {
	case s.lease != nil:
		return Health{State: Running}
	case apierrors.IsForbidden(s.leaseErr):
		return Health{HealthUnknown, "it publishes no time, and its Lease may not be read"}
	case s.leaseErr != nil:
		return Health{HealthUnknown, "it publishes no time, and its Lease cannot be read: " + s.leaseErr.Error()}
	}
	return Health{HealthUnknown, "it publishes no time, and has no Lease"}
}
