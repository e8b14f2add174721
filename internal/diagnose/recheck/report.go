package recheck

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/pkg/report"
)

// difference names a finding's object, a hold or a missing export in the same way at each look.
type difference struct {
	cluster, kind, namespace, name string
	uid                            types.UID
	hold, missingExport            string
}

func objectOf(f report.Finding) difference {
	return difference{cluster: f.Cluster, kind: f.Kind, namespace: f.Namespace, name: f.Name, uid: f.UID}
}

// Lasting puts the latest report of an engine through a Filter, and returns it. It also drops what is still in
// grace, which the engine has seen change between the looks. Earlier is nil at the first look, and nothing is
// dropped then.
func Lasting(latest, earlier *report.Report) *report.Report {
	if earlier == nil {
		return latest
	}
	filter := NewFilter(filterOf(earlier))
	latest.Findings = slices.DeleteFunc(latest.Findings, func(f report.Finding) bool {
		isUnconfirmed := f.MayBeInTransit() && !filter.Observe(objectOf(f))
		return isUnconfirmed || f.Reason == report.ReasonGracePeriod
	})
	latest.Holds = slices.DeleteFunc(latest.Holds, func(hold report.Hold) bool {
		isHeld := func(f report.Finding) bool { return f.Reason == hold.Name }
		return !slices.ContainsFunc(latest.Findings, isHeld) && !filter.Observe(difference{hold: hold.Name})
	})
	latest.MissingExports = slices.DeleteFunc(latest.MissingExports, func(name string) bool {
		return !filter.Observe(difference{missingExport: name})
	})
	if len(latest.MissingExports) == 0 {
		latest.ExportAgain = nil
	}
	latest.Finish()
	return latest
}

// filterOf returns a filter that has observed all the differences in a report.
func filterOf(sweep *report.Report) *Filter[difference] {
	filter := NewFilter[difference](nil)
	for _, f := range sweep.Findings {
		filter.Observe(objectOf(f))
	}
	for _, hold := range sweep.Holds {
		filter.Observe(difference{hold: hold.Name})
	}
	for _, name := range sweep.MissingExports {
		filter.Observe(difference{missingExport: name})
	}
	return filter
}
