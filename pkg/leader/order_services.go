package leader

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// ServicesLost names the Services that only the members to be evicted export, as the first sweep has found them.
func (o *Order) ServicesLost() []string { return o.servicesLost }

// noteServicesLost says what the eviction means to the clients of the other members.
func (o *Order) noteServicesLost(view mirror.View, members []*member, sweep *report.Report) {
	if o.servicesLost == nil {
		o.servicesLost = o.findServicesLost(view, members)
	}
	if lost := o.servicesLost; len(lost) > 0 {
		sweep.Note("every member loses " + display.Count(len(lost), "Service") + " that no other exports: " +
			display.FirstFew(lost, 20))
	}
}

func (o *Order) findServicesLost(view mirror.View, members []*member) []string {
	going, staying := sets.New[string](), sets.New[string]()
	for _, m := range members {
		services := staying
		if o.ordered.Has(m.Name) && o.judge(view, m).State == stale.Stale {
			services = going
		}
		for _, export := range m.exports {
			if export.Kind == antrea.KindService {
				services.Insert(serviceOf(export))
			}
		}
	}
	return sets.List(going.Difference(staying))
}
