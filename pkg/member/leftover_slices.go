package member

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// LeftoverSlice is an EndpointSlice that Kubernetes made for a selector of an imported Service, and
// left behind when that was removed. It still gets a share of the traffic. mcgc does not write to it.
type LeftoverSlice struct {
	Namespace, Name string
	// Service is the name under which the Service is exported.
	Service string
	Message string
}

// leftoverSlices counts a selector as gone if the sweep has just removed it.
func (r *Role) leftoverSlices(view mirror.View, sweep *report.Report) (leftovers []LeftoverSlice) {
	if view.Err(r.readySlices.Collection, r.services.Collection) != nil {
		return nil
	}
	for slice := range r.readySlices.Under(view, antrea.SelectedForImport) {
		service, exists := r.services.Named(view, slice.Namespace, slice.Service)
		if !exists || !service.Marked {
			continue
		}
		if service.Keep || r.keepReasonOfNamespace(view, slice.Namespace) != "" {
			continue
		}
		isRepaired := func(f report.Finding) bool { return f.UID == service.UID && f.Outcome == report.Repaired }
		if service.Misroutes().Has(antrea.Selector) && !slices.ContainsFunc(sweep.Findings, isRepaired) {
			continue
		}
		message := fmt.Sprintf(
			"%s no longer has a selector, but EndpointSlice %s still sends traffic to the Pods that it selected",
			service, slice.Name)
		leftovers = append(leftovers, LeftoverSlice{
			Namespace: slice.Namespace,
			Name:      slice.Name,
			Service:   service.Name[len(antrea.ImportedPrefix):],
			Message:   message,
		})
	}
	slices.SortFunc(leftovers, func(a, b LeftoverSlice) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return leftovers
}

func (r *Role) warnOfLeftoverSlices(view mirror.View, sweep *report.Report) {
	for _, leftover := range r.leftoverSlices(view, sweep) {
		sweep.Warnings = append(sweep.Warnings, report.Warning{
			Reason:  report.LeftoverSlices,
			Message: leftover.Message,
			Object:  types.NamespacedName{Namespace: leftover.Namespace, Name: leftover.Name},
		})
	}
}
