package remedy

import (
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// This file has the remedies that change a setting of Antrea.

// Set changes a setting on the clusters that are named. It is for a program that the remedy cannot restart.
func Set(file model.ConfigFile, clusters, key, value string) string {
	return Advice(fmt.Sprintf("%s on %s, set %s to %s. %s reads that only at its start.",
		inFile(file), clusters, key, value, file.Program()))
}

// Correct is for a file with which its program does not start. That takes no restart: one that fails tries again.
func Correct(c *model.Cluster, file model.ConfigFile) string {
	return Advice(inFile(file) + " on " + c.Name + ", correct that. Restart no Pod of " + file.Program() + " before.")
}

// AddLines puts the lines in one of the member's files, and has them take effect.
func AddLines(c *model.MemberCluster, file model.ConfigFile, lines string) string {
	advice := Advice(inFile(file) + " on " + c.ID + ", set " + lines + ".")
	if file.Key == antrea.SettingsFile {
		return Script(advice, ExportAgain(c))
	}
	return Script(advice, Advice(file.Program()+" reads that only at its start."))
}

// SetIPType gives the members that endpointIPType.
func SetIPType(members []*model.Member, ipType string) string {
	var exportsAgain []string
	for _, m := range members {
		if m.Cluster != nil {
			exportsAgain = append(exportsAgain, ExportAgain(m.Cluster))
		}
	}
	advice := Advice(fmt.Sprintf("%s on %s, set endpointIPType to %s. Then have it export everything again.",
		inFile(model.SettingsIn(members[0].Namespace())), model.FirstFew(model.IDs(members)), ipType))
	return Script(advice, Script(exportsAgain...))
}

// SetServiceCIDR is for a member that exports ClusterIPs outside the range that it advertises.
func SetServiceCIDR(m *model.Member) string {
	if m.Cluster == nil {
		return Advice("Add the context of " + m.ID + ": its endpointIPType may differ.")
	}
	advice := Advice(inFile(model.SettingsIn(m.Namespace())) + " on " + m.ID +
		", set serviceCIDR to the range of its ClusterIPs. Then:")
	return Script(advice, ExportAgain(m.Cluster))
}

// StretchOnLeader has the leader import labels.
func StretchOnLeader(l *model.Leader) string {
	return Script(
		Advice(inFile(model.SettingsIn(l.Namespace))+" on the leader, set "+model.StretchedKey+" to true. Then:"),
		Script(l.Commands.Kubectl.Restart()...),
		Advice("Run mcgc check again afterwards: Antrea may give a label another ID, which needs a repair."),
	)
}
