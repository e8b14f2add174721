package remedy

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// This file has the remedies that restart Antrea's controller, or take a member out of the ClusterSet.

// withCleanup words commands after which the member's Antrea runs its own cleanup.
func withCleanup(c *model.MemberCluster, commands ...string) string {
	var cost string
	if c.RestartCost.String() != "" {
		cost = Advice("On " + c.Name + ", this has Antrea " + c.RestartCost.String() + ".")
	}
	if c.RestartCost.RisksPolicies() {
		commands = slices.Concat([]string{savePolicies(c)}, commands)
	}
	return Script(cost, andThen(commands...))
}

// restartAfter restarts the member's Antrea once the commands have worked.
func restartAfter(c *model.MemberCluster, commands ...string) string {
	return withCleanup(c, slices.Concat(commands, c.Commands.Kubectl.Restart())...)
}

// Restart restarts Antrea's controller on the member.
func Restart(c *model.MemberCluster) string { return restartAfter(c) }

// Revive is Restart for a controller that may not be running.
func Revive(c *model.MemberCluster) string { return withCleanup(c, c.Commands.Kubectl.Revive()...) }

// ReviveLeader is Revive for the leader.
func ReviveLeader(l *model.Leader) string {
	return Script(leaderHint(l), Script(l.Commands.Kubectl.Revive()...))
}

// ExportAgain has the member's Antrea read its settings and its Nodes again, and write every export.
func ExportAgain(c *model.MemberCluster) string {
	return withCleanup(c, c.Commands.Kubectl.ExportAgain(c.ClusterSet.Name)...)
}

// ReviveFleet is for members that fell silent together, which is more likely the leader's fault than theirs.
func ReviveFleet(l *model.Leader, members []*model.Member) string {
	var revivals []string
	for _, m := range members {
		// A controller that reports a disconnect is running, and needs no restart.
		if m.Cluster != nil && m.Cluster.ClusterSet.Disconnected == "" {
			revivals = append(revivals, Revive(m.Cluster))
		}
	}
	var ifStillSilent string
	if len(revivals) > 0 {
		ifStillSilent = Advice("If they are not heard within a minute, their own controllers have stopped:")
	}
	ifDead := Advice("For those that really are dead: " + l.Commands.Order("drain", model.IDs(members)...))
	return Script(ReviveLeader(l), ifStillSilent, Script(revivals...), ifDead)
}

func leave(c *model.MemberCluster) string {
	return Script(
		Advice("Context "+c.Context+" then loses its exports, and every Service and policy that it has imported."),
		withCleanup(c, c.Commands.Kubectl.Command("delete", clusterSets, c.ClusterSet.Name)),
	)
}

// Rebuild is for a member that needs another range of addresses, of the kind named.
func Rebuild(m *model.Member, rangeKind string) string {
	advice := Advice("Rebuild " + m.ID + " with a " + rangeKind + " of its own. " +
		"Until then, take it out of the ClusterSet.")
	if m.Cluster == nil {
		return advice
	}
	return Script(advice, leave(m.Cluster))
}

const replacingMember = `"Replace a member" in docs/members.md`

// KeepOneCluster is for clusters that share an ID. Only a person knows which is to stay, so it is all comments.
func KeepOneCluster(clusters []*model.MemberCluster) string {
	parts := []string{Advice("Decide which of them is to be " + clusters[0].ID + ". On the other, stop Antrea:")}
	for _, c := range clusters {
		stop := c.Commands.Kubectl.Command("scale", "deployment", "antrea-mc-controller", "--replicas=0")
		parts = append(parts, Advice("  "+stop))
	}
	return Script(append(parts, Advice("Remove mcgc there too, and go on with "+replacingMember+"."))...)
}

// FindOtherCluster is for a member that has seen signs of another with its ID. The command, if there is one, ends
// the hold.
func FindOtherCluster(c *model.Cluster, force string) string {
	advice := Advice("Find the other cluster that has the token of " + c.Name + ", and follow " + replacingMember + ".")
	if force == "" {
		return advice
	}
	return Script(advice, Advice("Once you know that this is the only one: "+force))
}
