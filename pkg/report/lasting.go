package report

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
)

// mayBeTransient reports whether the finding can come of a change that is merely on its way.
func (f Finding) mayBeTransient() bool {
	return f.Outcome == Waiting || f.Outcome == Held || f.Outcome == Protected || f.Reason == ReasonNameTaken
}

// Unsettled reports whether a second look might tell something else.
func (r *Report) Unsettled() bool {
	return r.leastRecheck > 0 || len(r.MissingExports) > 0 || slices.ContainsFunc(r.Findings, Finding.mayBeTransient)
}

// ConfirmAfter says that only a second look, at least so much later, can confirm a silence that this one has seen.
// Cause is why the leader has no record of heartbeats.
func (r *Report) ConfirmAfter(delay time.Duration, cause error) {
	r.leastRecheck = max(r.leastRecheck, delay)
	r.Note("a silence counts only once it has been watched for two heartbeats, since " + cause.Error())
}

// ConfirmDelay is the longest delay that was given to ConfirmAfter, or zero.
func (r *Report) ConfirmDelay() time.Duration { return r.leastRecheck }

// KeepLasting drops the differences that an earlier look of the same engine had not seen, and those still in grace.
func (r *Report) KeepLasting(earlier *Report) {
	object := func(f Finding) Finding {
		return Finding{Cluster: f.Cluster, Kind: f.Kind, Namespace: f.Namespace, Name: f.Name, UID: f.UID}
	}
	seen := sets.New[Finding]()
	for _, finding := range earlier.Findings {
		seen.Insert(object(finding))
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool {
		isNew := !seen.Has(object(f))
		return f.Reason == ReasonGracePeriod || isNew && f.mayBeTransient()
	})
	r.Holds = slices.DeleteFunc(r.Holds, func(hold Hold) bool {
		holdsSomething := slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Reason == hold.Name })
		return !holdsSomething && !earlier.Holding(hold.Name)
	})

	missing := sets.New(earlier.MissingExports...)
	r.MissingExports = slices.DeleteFunc(r.MissingExports, func(name string) bool { return !missing.Has(name) })
	if len(r.MissingExports) == 0 {
		r.ExportAgain = nil
	}
	r.Finish()
}
