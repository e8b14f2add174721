package report

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Follow makes the report that of a whole run, by carrying over what an earlier
// sweep did and what went wrong in it. It takes the earlier findings for its own.
func (r *Report) Follow(earlier *Report) {
	mentioned := sets.New[types.UID]("") // what is yet to be created has no UID, and gets its finding anew
	for _, finding := range r.Findings {
		mentioned.Insert(finding.UID)
	}
	carried := slices.DeleteFunc(earlier.Findings, func(f Finding) bool {
		lastWord := f.Outcome == Failed && (f.Reason == ReasonSourceReturned || !mentioned.Has(f.UID))
		if f.Reason == ReasonNotStored && f.UID == "" { // the object that was made may look like someone else's now
			lastWord = !slices.ContainsFunc(r.Findings, func(now Finding) bool { return reflect.DeepEqual(now, f) })
		}
		return !lastWord && !f.Outcome.IsWrite()
	})
	troubled := sets.New[types.UID]()
	for _, finding := range r.Findings {
		if finding.Outcome == Failed || finding.Outcome == Stuck {
			troubled.Insert(finding.UID)
		}
	}
	carried = slices.DeleteFunc(carried, func(f Finding) bool {
		return f.UID != "" && f.Outcome != Failed && troubled.Has(f.UID)
	})
	told := map[types.UID][]Outcome{}
	for _, finding := range carried {
		told[finding.UID] = append(told[finding.UID], finding.Outcome)
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool {
		isSettled := f.UID != "" && len(told[f.UID]) > 0
		isAnotherWrite := f.Outcome.IsWrite() && !slices.Contains(told[f.UID], f.Outcome)
		return isSettled && !isAnotherWrite
	})
	r.Findings = append(r.Findings, carried...)

	for _, failure := range earlier.Errors {
		r.Fail(failure.Message, failure.Rules...)
	}
	for _, note := range earlier.Notes {
		r.Note(note)
	}
	r.Finish()
}
