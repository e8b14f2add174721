package report

import (
	"slices"
	"time"
)

// MayBeInTransit reports whether the finding can come of a change that is merely on its way.
func (f Finding) MayBeInTransit() bool {
	return f.Outcome == Waiting || f.Outcome == Held || f.Outcome == Protected || f.Reason == ReasonNameTaken
}

// Unsettled reports whether a second look might tell something else.
func (r *Report) Unsettled() bool {
	return r.leastRecheck > 0 || len(r.MissingExports) > 0 || slices.ContainsFunc(r.Findings, Finding.MayBeInTransit)
}

// ConfirmAfter says that only a second look, at least so much later, can confirm a silence that this one has seen.
// Cause is why the leader has no record of heartbeats.
func (r *Report) ConfirmAfter(delay time.Duration, cause error) {
	r.leastRecheck = max(r.leastRecheck, delay)
	r.Note("a silence counts only once it has been watched for two heartbeats, since " + cause.Error())
}

// ConfirmDelay is the longest delay that was given to ConfirmAfter, or zero.
func (r *Report) ConfirmDelay() time.Duration { return r.leastRecheck }
