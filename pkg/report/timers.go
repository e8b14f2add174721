package report

import "time"

// Timers is what a leader's controller must hand on to the next, so that its own outage evicts nobody.
// Its times are by the API server's clock.
type Timers struct {
	// WatchedUntil is when the controller last read the heartbeats, or when FleetSilent began.
	// It is zero if no controller has.
	WatchedUntil time.Time `json:"watchedUntil"`
	// Restarts has an entry for each outage after which some member is still silent.
	Restarts []TimerRestart `json:"restarts,omitempty"`
}

// TimerRestart says that the members which were last heard from HeardSince on count their silence from At.
type TimerRestart struct {
	HeardSince time.Time `json:"heardSince"`
	At         time.Time `json:"at"`
}
