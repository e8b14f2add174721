package remedy

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// This file has the remedies for a member as a whole, and for mcgc's own controllers.

// TakeOut is for a silent member that has no context which answers. A drain can be undone, so it comes first.
func TakeOut(l *model.Leader, m *model.Member) string {
	var addContext string
	if !m.MayHaveDeadContext {
		addContext = Advice("If " + m.ID + " lives, add its context to --contexts to see why.")
	}
	if m.Status.Drained > 0 || !slices.ContainsFunc(m.Endpoints, model.GetsTraffic) {
		cost := Advice("If it is gone for good, this deletes its exports, and parks none:")
		return Script(addContext, cost, order(l, "evict", m.ID))
	}
	return Script(
		addContext,
		Advice("This takes its traffic off it wherever others can serve that. It lasts until mcgc undrain:"),
		order(l, "drain", m.ID),
		Advice("Only if it is gone for good: "+l.Commands.Order("evict", m.ID)),
	)
}

// DiscardParked is for an evicted member that has not returned.
func DiscardParked(l *model.Leader, id string) string {
	return Script(Advice("They are put back if it returns. If it will not, this discards them:"), order(l, "evict", id))
}

// PutBack is for an evicted member that has returned.
func PutBack(l *model.Leader) string {
	return Script(Advice("A leader controller puts them back at once. Without one:"), RepairLeader(l))
}

// EndDrain is for a member that is drained for its silence.
func EndDrain(l *model.Leader, id string) string {
	return Script(
		Advice("A running leader controller ends that with its next heartbeat."),
		Advice("This sends traffic to it now, dead or not, until --drain-after drains it again:"),
		order(l, "undrain", id),
	)
}

// EndDueDrains is for the drains that the leader role would end.
func EndDueDrains(l *model.Leader) string {
	advice := Advice("Start mcgc's leader controller, or see in its log why it fails. This undrains once:")
	return Script(advice, RepairLeader(l))
}

// Undrain is for a drain that does harm, and that the leader role was not seen to end.
func Undrain(l *model.Leader, id string) string {
	advice := Advice("This gives " + id + " all its traffic back, and ends its maintenance if it is in one:")
	return Script(advice, order(l, "undrain", id))
}

// EndMaintenance is for a member that is drained as it was ordered.
func EndMaintenance(l *model.Leader, id string) string {
	advice := Advice("When the work is done, this gives it its traffic back:")
	return Script(leaderHint(l), advice, l.Commands.Order("undrain", id))
}

// DrainAgain is for a member in maintenance that still gets traffic which others could take.
func DrainAgain(l *model.Leader, id string) string {
	advice := Advice("A leader controller keeps it drained. This drains it once more:")
	return Script(leaderHint(l), advice, l.Commands.Order("drain", id))
}

// OrDrain is for a member that is heard, and whose Services others cannot reach. It is all comments,
// since it is instead of the remedy above it, and not after that.
func OrDrain(l *model.Leader, id string) string {
	return Script(
		leaderHint(l),
		Advice("If it cannot have a Gateway soon: "+l.Commands.Order("drain", id)),
		Advice("mcgc does not do that by itself: "+id+" then sends its own clients to members that it cannot reach."),
	)
}

func order(l *model.Leader, verb, id string) string {
	return Script(leaderHint(l), l.Commands.Order(verb, id))
}

// ElectGateway picks a Node that is Ready, since Antrea takes no other.
func ElectGateway(m *model.Member) string {
	kubectl, hint := kubectlOf(m, "")
	listNodes := kubectl.Command("get", "nodes", "--no-headers")
	lastReady := listNodes + ` | awk '$2 == "Ready" { node = $1 } END { print node }'`
	annotate := kubectl.Command("annotate", "--overwrite", "node")
	return Script(
		hint,
		Advice("This makes its last Ready Node the Gateway. Pick one that the other members can reach."),
		annotate+` "$(`+lastReady+`)" `+antrea.GatewayMark+"=true",
	)
}

// UseIPv4 is for a Gateway that has an IPv6 address.
func UseIPv4(m *model.Member) string {
	if c := m.Cluster; c != nil && len(c.Setup.Nodes) > 0 && c.Setup.Nodes[0].IPv4() != "" {
		node := c.Setup.Nodes[0]
		mark := antrea.GatewayIPMark + "=" + node.IPv4()
		return Script(
			Advice("This takes the Node's own IPv4 address. Put another in its place if the members do not reach that."),
			kubectlIn(c, "").Command("annotate", "--overwrite", "node", node.Name, mark),
		)
	}
	return Advice("Give the Gateway's Node on " + m.ID + " an IPv4 address, in the annotation " +
		antrea.GatewayIPMark + ".")
}

// ShowControllerLog is for a controller of mcgc that fails.
func ShowControllerLog(c *model.Cluster) string {
	return Script(Advice("This shows its log:"), onControllerPods(c, "logs", "--tail=50"))
}

// ShowControllerPods is for a controller of mcgc that is down.
func ShowControllerPods(c *model.Cluster) string {
	advice := Advice("If it was uninstalled, delete " + c.ControllerPlace.String() + ". If not, this shows its Pods:")
	return Script(advice, onControllerPods(c, "describe", "pods"))
}

func onControllerPods(c *model.Cluster, words ...string) string {
	kubectl := c.Commands.Kubectl
	kubectl.Namespace = c.ControllerPlace.StateNamespace
	selector := "--selector=app.kubernetes.io/name=mcgc,app.kubernetes.io/component=" + c.Role
	return kubectl.Command(append(words, selector)...)
}
