package config

import (
	"strings"

	"github.com/spf13/pflag"
)

// byFlag ties the fields that are ever printed or published to the names of their flags.
// So their text is what the command line takes.
func (r *Role) byFlag() *pflag.FlagSet {
	f := pflag.NewFlagSet("config", pflag.ContinueOnError)
	f.StringVar(&r.Kubeconfig, "kubeconfig", r.Kubeconfig, "")
	f.StringVar(&r.Context, "context", r.Context, "")
	f.StringVar(&r.As, "as", r.As, "")
	f.StringArrayVar(&r.AsGroups, "as-group", r.AsGroups, "")
	f.StringVar(&r.Namespace, "namespace", r.Namespace, "")
	f.StringVar(&r.StateNamespace, "state-namespace", r.StateNamespace, "")

	f.BoolVar(&r.Repair, "repair", r.Repair, "")
	f.DurationVar(&r.Grace, "grace", r.Grace, "")
	f.IntVar(&r.MaxDeletePercent, "max-delete-percent", r.MaxDeletePercent, "")
	f.StringSliceVar(&r.SkipRules, "skip-rules", r.SkipRules, "")
	f.DurationVar(&r.KeepHistory, "keep-history", r.KeepHistory, "")
	f.StringVar(&r.BackupDir, "backup-dir", r.BackupDir, "")
	f.Float64Var(&r.QPS, "qps", r.QPS, "")

	f.DurationVar(&r.StaleAfter, "stale-after", r.StaleAfter, "")
	f.DurationVar(&r.DrainAfter, "drain-after", r.DrainAfter, "")
	f.DurationVar(&r.ParkFor, "park-for", r.ParkFor, "")
	f.StringSliceVar(&r.KeepMembers, "keep-members", r.KeepMembers, "")

	f.StringVar(&r.LeaderKubeconfig, "leader-kubeconfig", r.LeaderKubeconfig, "")
	f.StringVar(&r.LeaderContext, "leader-context", r.LeaderContext, "")
	f.StringVar(&r.LeaderNamespace, "leader-namespace", r.LeaderNamespace, "")
	f.StringVar(&r.ClusterID, "cluster-id", r.ClusterID, "")
	f.StringVar(&r.ServiceImports, "service-imports", r.ServiceImports, "")
	f.DurationVar(&r.Settle, "settle", r.Settle, "")
	f.StringSliceVar(&r.SkipNamespaces, "skip-namespaces", r.SkipNamespaces, "")
	f.BoolVar(&r.RepairExports, "repair-exports", r.RepairExports, "")
	return f
}

// Flags returns those of the named flags that were given, as words of a command line.
func (r Role) Flags(names ...string) (words []string) {
	flags := r.byFlag()
	for _, name := range names {
		if !r.Given.Has(name) {
			continue
		}
		for _, value := range eachText(flags.Lookup(name)) {
			words = append(words, "--"+name+"="+value)
		}
	}
	return words
}

// text is a flag's value as one would type it.
func text(flag *pflag.Flag) string {
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		return strings.Join(list.GetSlice(), ",")
	}
	return flag.Value.String()
}

// eachText has one value for each time that the flag must be typed. Those that take no commas are repeated.
func eachText(flag *pflag.Flag) []string {
	if flag.Value.Type() == "stringArray" {
		return flag.Value.(pflag.SliceValue).GetSlice()
	}
	return []string{text(flag)}
}
