package config

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// This file words the commands that mcgc prints. Each repeats the flags that make it mean the same clusters.

// Kubectl returns the builder of commands in Antrea's namespace.
func (r Role) Kubectl() antrea.Kubectl {
	return antrea.Kubectl{Kubeconfig: r.Kubeconfig, Context: r.Context, Namespace: r.AntreaNamespace()}
}

// OnceCommand returns the command line of a one-shot run. It also repeats the flags that decide what is stale.
func (r Role) OnceCommand(flags ...string) string {
	repeated := r.Flags(
		"kubeconfig", "context", "as", "as-group", "namespace", "state-namespace", "keep-members", "stale-after",
		"leader-kubeconfig", "leader-context", "leader-namespace", "cluster-id",
		"service-imports", "settle", "skip-namespaces", "skip-rules", "max-delete-percent",
		"park-for", "keep-history", "backup-dir", "qps",
	)
	return r.command("--role="+r.Name, slices.Concat([]string{"--once"}, flags, repeated))
}

// ForceCommand returns the command line that goes past holds, which are separated by commas.
func (r Role) ForceCommand(holds string) string {
	if r.Repair {
		return r.OnceCommand("--force="+holds, "--repair")
	}
	return r.OnceCommand("--force=" + holds)
}

// RepairCommand returns the command line that repairs this cluster. If the member's token does not work from here, it
// has the leader's context too. mcgc repair needs both contexts by name for that, and else a one-shot run does it.
func (r Role) RepairCommand() string {
	flags := r.Flags("kubeconfig", "context")
	if r.LeaderKubeconfig != "" || r.LeaderContext != "" {
		mixesUsualFiles := r.Kubeconfig == "" && r.LeaderKubeconfig != ""
		if r.Context == "" || r.LeaderContext == "" || mixesUsualFiles {
			return r.OnceCommand("--repair")
		}
		flags = r.Flags("kubeconfig")
		if r.LeaderKubeconfig != "" {
			flags = append(flags, "--kubeconfig="+r.LeaderKubeconfig)
		}
		contexts := slices.Compact([]string{r.LeaderContext, r.Context})
		flags = append(flags, "--contexts="+strings.Join(contexts, ","))
	}
	return r.command("repair", append(flags, r.Flags(
		"as", "as-group", "namespace", "state-namespace",
		"service-imports", "settle", "skip-namespaces", "skip-rules", "max-delete-percent",
	)...))
}

// RecoverCommand returns the command line of recover-policies.
func (r Role) RecoverCommand() string {
	return r.command("recover-policies", r.Flags(
		"kubeconfig", "context", "as", "as-group", "namespace", "state-namespace",
		"leader-kubeconfig", "leader-context", "leader-namespace", "cluster-id",
	))
}

// UndoCommand returns the command line of undo.
func (r Role) UndoCommand(ids ...string) string {
	flags := r.Flags("kubeconfig", "context", "as", "as-group", "namespace", "state-namespace")
	return r.command("undo", append(flags, operands(ids)...))
}

// LeaderCommand returns the command line of evict, drain or undrain.
func (r Role) LeaderCommand(verb string, clusterIDs ...string) string {
	flags := r.Flags("kubeconfig", "context", "as", "as-group", "namespace", "state-namespace")
	if verb == "evict" {
		flags = append(flags, r.Flags("keep-members")...)
	}
	return r.command(verb, append(flags, operands(clusterIDs)...))
}

// operands keeps a name that begins with a dash from passing for a flag.
func operands(names []string) []string {
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "-") }) {
		return append([]string{"--"}, names...)
	}
	return names
}

func (r Role) command(first string, rest []string) string {
	return r.Program + " " + display.Command(append([]string{first}, rest...)...)
}
