package leader

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/orders"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// MaintenanceFacts is what a drain or an undrain has found out about one member. Each list has Services, sorted.
type MaintenanceFacts struct {
	// Staying are those that a drain has found no way to take off the member.
	Staying []string
	// OnPods are those that are drained, or would be, and have the addresses of Pods. Antrea rewrites
	// their exports with each Pod. OnOnePod are those of them that have only one.
	OnPods, OnOnePod []string
	// WithoutGateway are those that an undrain would give to a member without a Gateway, though a cover has one.
	WithoutGateway []string
}

// maintenanceProgress is what the command's sweeps have seen.
type maintenanceProgress struct {
	// drained has what some sweep has seen drained. While Pods are replaced, no one sweep may see it all.
	drained sets.Set[memberService]
	// pending and facts are from the latest sweep.
	pending sets.Set[string]
	facts   map[string]*MaintenanceFacts
}

type memberService struct{ clusterID, service string }

func memberServiceOf(export *antrea.Export) memberService {
	return memberService{export.ClusterID, serviceOf(export)}
}

func (p *maintenanceProgress) wasDrained(export *antrea.Export) bool {
	return p.drained.Has(memberServiceOf(export))
}

// Facts returns what the latest sweep has found out about a member that the command names.
func (c *Maintenance) Facts(clusterID string) MaintenanceFacts {
	if facts := c.progress.facts[clusterID]; facts != nil {
		return *facts
	}
	return MaintenanceFacts{}
}

// Pending names the Services whose export or import has not yet shown the command.
func (c *Maintenance) Pending() []string { return sets.List(c.progress.pending) }

// describe reports the members that the command names, and works out what is pending.
func (c *Maintenance) describe(view mirror.View, drains *drainJudge, members []*member, sweep *report.Report) {
	r := c.Role
	drains.reportUnreadOrders(view, sweep)
	c.progress.pending = sets.New[string]()
	c.progress.facts = map[string]*MaintenanceFacts{}
	for _, id := range sets.List(c.members) {
		c.progress.facts[id] = &MaintenanceFacts{}
		if c.begun && !c.Undrain && r.orders.Find(view, orders.Drain, id) == nil {
			sweep.Fail(fmt.Sprintf("the order to drain member %s does not stand: it was ended meanwhile, "+
				"as by a controller with --undrain, or %s has lost its label; remove the cause, and run again",
				id, r.orders.Describe(orders.Drain, id)))
		}
	}

	for export := range r.exports.All(view) {
		switch {
		case export.Serving == nil || export.Terminating() || !c.members.Has(export.ClusterID):
		case c.Undrain:
			c.followUndrain(view, drains, export)
		default:
			c.followDrain(view, drains, export)
		}
	}
	for _, facts := range c.progress.facts {
		slices.Sort(facts.Staying)
		slices.Sort(facts.OnPods)
		slices.Sort(facts.OnOnePod)
		slices.Sort(facts.WithoutGateway)
	}
	sweep.Members = c.memberStatuses(view, members)
}

func (c *Maintenance) memberStatuses(view mirror.View, members []*member) []report.Member {
	isOther := func(m report.Member) bool { return !c.members.Has(m.ClusterID) }
	statuses := slices.DeleteFunc(c.Role.memberStatuses(view, members), isOther)
	if c.Undrain || !c.begun {
		return statuses
	}
	drained := map[string]int{}
	for seen := range c.progress.drained {
		drained[seen.clusterID]++
	}
	for i := range statuses {
		statuses[i].Drained = drained[statuses[i].ClusterID]
	}
	return statuses
}

func (c *Maintenance) followDrain(view mirror.View, drains *drainJudge, export *antrea.Export) {
	progress := &c.progress
	facts := progress.facts[export.ClusterID]
	service := serviceOf(export)
	isDue := drains.judgeOrderedDrain(view, export).State == stale.Stale
	switch {
	case !isDue && export.Serving.Subsets.HasReady():
		progress.drained.Delete(memberServiceOf(export))
		facts.Staying = append(facts.Staying, service)
		return
	case !isDue && !export.Serving.Drained:
		return // it has no address
	case c.begun && !isDue && !drains.stillGetsTraffic(view, export):
		progress.drained.Insert(memberServiceOf(export))
	case !progress.wasDrained(export):
		progress.pending.Insert(service)
	}

	if !drains.hasRoutedClusterIP(view, export) {
		facts.OnPods = append(facts.OnPods, service)
		if sets.New(export.Serving.Subsets.Addresses()...).Len() == 1 {
			facts.OnOnePod = append(facts.OnOnePod, service)
		}
	}
}

func (c *Maintenance) followUndrain(view mirror.View, drains *drainJudge, export *antrea.Export) {
	if c.isUndrainPending(view, drains, export) {
		c.progress.pending.Insert(serviceOf(export))
	}
	if !export.Serving.Drained || drains.hasGateway(view, export.ClusterID) {
		return
	}
	withGateway := coverNeeds{service: export.Offers, gateway: true}
	if drains.findCover(view, withGateway, ofAnotherMember(export)) != nil {
		facts := c.progress.facts[export.ClusterID]
		facts.WithoutGateway = append(facts.WithoutGateway, serviceOf(export))
	}
}

func (c *Maintenance) isUndrainPending(view mirror.View, drains *drainJudge, export *antrea.Export) bool {
	versionAtFirst, wasDrained := c.drainedAtFirst[export.UID]
	if export.Serving.Drained {
		_, isOrderedAgain := drains.rankOf(view, export.ClusterID)
		return !isOrderedAgain && (export.Serving.ByOrder || export.ResourceVersion == versionAtFirst)
	}
	isToBeImported := wasDrained && export.Serving.Subsets.HasReady() && drains.isMerged(view, export)
	return isToBeImported && !drains.isImported(view, export)
}
