package maintenance

import (
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// DoubtsOfUndrain words each reason to think that the traffic which an undrain gives back would get no answer.
func DoubtsOfUndrain(order *leader.Maintenance, preview *report.Report) (doubts []string) {
	for _, m := range preview.Members {
		if m.Silent && isDrained(m) {
			doubts = append(doubts, "the leader does not hear "+m.ClusterID)
		}
		if len(order.Facts(m.ClusterID).WithoutGateway) > 0 {
			doubts = append(doubts, m.ClusterID+" has no Gateway")
		}
	}
	return doubts
}

// undrainCosts says what follows from each of those doubts.
func undrainCosts(order *leader.Maintenance, preview *report.Report) (costs []string) {
	for _, m := range preview.Members {
		if m.Silent && isDrained(m) {
			costs = append(costs, "The leader does not hear "+m.ClusterID+
				". A controller that drains for silence drains it again, and its time to eviction starts afresh")
		}
		if services := order.Facts(m.ClusterID).WithoutGateway; len(services) > 0 {
			costs = append(costs, m.ClusterID+" has no Gateway, so other members cannot reach it, "+
				"and its share of the requests fails for "+nameFirstFew(services)+". mcgc explain member says why")
		}
	}
	return costs
}
