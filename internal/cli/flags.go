package cli

import (
	"time"

	"github.com/spf13/pflag"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/command"
	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/output/render"
)

// This file has the flags that several commands share. Each takes the value of its field as its default.
// Their help is also their row in docs/cli.md, so run make generate after a change.

func (d *definition) roleFlag() {
	role := &d.options.Role
	d.addFlags(ownGroup, func(f *pflag.FlagSet) {
		f.StringVar(&role.Name, "role", role.Name, "the part that this cluster plays: leader or member")
	})
	d.complete("role", fixed(config.RoleNames))
}

// clusterFlags name one cluster.
func (d *definition) clusterFlags() {
	d.addFlags(clusterGroup, func(f *pflag.FlagSet) {
		f.StringVar(&d.options.Role.Kubeconfig, "kubeconfig", "",
			"kubeconfig file (default: as kubectl, then in-cluster)")
	})
	d.connectionFlags()
}

// contextsFlags name several clusters.
func (d *definition) contextsFlags(contexts *kubeconfig.Selection) {
	d.contexts = contexts
	d.addFlags(clusterGroup, func(f *pflag.FlagSet) {
		f.StringSliceVar(&contexts.Names, "contexts", nil,
			"contexts of the leader and its members (default: the current one)")
		f.BoolVar(&contexts.All, "all-contexts", false, "every context that is in a ClusterSet")
		f.StringArrayVar(&contexts.Files, "kubeconfig", nil,
			"kubeconfig file; repeat it to read several, each by itself (default: as kubectl)")
	})
	d.connectionFlags()
	d.complete("contexts", completeList(d.completeContexts))
	d.MarkFlagsMutuallyExclusive("context", "contexts", "all-contexts")
}

func (d *definition) connectionFlags() {
	role := &d.options.Role
	d.addFlags(clusterGroup, func(f *pflag.FlagSet) {
		f.StringVar(&role.Context, "context", "", "kubeconfig context")
		f.StringVar(&role.As, "as", "", "user to impersonate, but not with a member's token for the leader")
		f.StringArrayVar(&role.AsGroups, "as-group", nil, "group to impersonate; it may be repeated")
		f.StringVar(&role.RequestTimeout, "request-timeout", role.RequestTimeout,
			"time limit of one request, or of a pause in a list, never of a watch; 0 means 20s")
		f.StringVarP(&role.Namespace, "namespace", "n", "",
			"Antrea's namespace (default: antrea-multicluster, or kube-system on a member)")
		f.StringVar(&role.StateNamespace, "state-namespace", role.StateNamespace,
			"namespace of the history and all other state; a command looks for the controller's")
	})
	d.addFlags(leaderGroup, func(f *pflag.FlagSet) {
		f.StringSliceVar(&role.KeepMembers, "keep-members", nil, "cluster IDs never to evict, or to drain for silence")
	})
	d.complete("context", d.completeContexts)
	d.complete("keep-members", completeList(d.completeNames(antrea.KindClusterInfo)))
}

// routeFlags lead from a member to its leader.
func (d *definition) routeFlags() {
	role := &d.options.Role
	d.addFlags(memberGroup, func(f *pflag.FlagSet) {
		f.StringVar(&role.LeaderKubeconfig, "leader-kubeconfig", "",
			"reach the leader by this file, and need no ClusterSet")
		f.StringVar(&role.LeaderContext, "leader-context", "",
			"reach the leader by this context, and need no ClusterSet")
		f.StringVar(&role.LeaderNamespace, "leader-namespace", "",
			"Antrea's namespace on the leader (default: from the ClusterSet, else antrea-multicluster)")
		f.StringVar(&role.ClusterID, "cluster-id", "", "this member's ID (default: from the ClusterSet)")
	})
	d.complete("leader-context", d.completeContexts)
}

// judgingFlags decide what is stale.
func (d *definition) judgingFlags() {
	role := &d.options.Role
	d.addFlags(guardGroup, func(f *pflag.FlagSet) {
		f.IntVar(&role.MaxDeletePercent, "max-delete-percent", role.MaxDeletePercent,
			"the share above which MassDeletion and FleetSilent hold; 100 turns both off")
		f.StringSliceVar(&role.SkipRules, "skip-rules", nil, "rules not to run")
	})
	d.addFlags(leaderGroup, func(f *pflag.FlagSet) {
		f.DurationVar(&role.StaleAfter, "stale-after", role.StaleAfter, "evict a member that is silent this long")
	})
	d.addFlags(memberGroup, func(f *pflag.FlagSet) {
		f.StringVar(&role.ServiceImports, "service-imports", role.ServiceImports,
			"which ServiceImports to judge: antrea, or all if no other tool writes any")
		f.DurationVar(&role.Settle, "settle", role.Settle, "how long LeaderRebuilt holds; 0 turns it off")
		f.StringSliceVar(&role.SkipNamespaces, "skip-namespaces", nil,
			"namespaces whose imports and exports to leave alone")
	})
	d.complete("skip-rules", fixed(config.Default().Rules()))
	d.complete("service-imports", fixed(config.ServiceImportModes))
}

func (d *definition) recheckFlag(recheck *time.Duration) {
	d.addFlags(ownGroup, func(f *pflag.FlagSet) {
		f.DurationVar(recheck, "recheck", *recheck,
			"report a difference only if it is still there this much later; 0 looks once")
	})
}

// verdictFlags decide the exit code of a check.
func (d *definition) verdictFlags(c *command.Check) {
	addIgnore := func(text string) error {
		ignore, err := check.ParseIgnore(text)
		c.Ignore = append(c.Ignore, ignore)
		return err
	}
	d.addFlags(ownGroup, func(f *pflag.FlagSet) {
		f.DurationVar(&c.Wait, "wait", 0, "look again until the check passes, for at most this long")
		f.StringSliceVar(&c.FailOn, "fail-on", c.FailOn, "what exits 4: problem always; add warning, unchecked or both")
		f.Func("ignore", "accept REASON, or REASON:GLOB over cluster/namespace/name; it may be repeated", addIgnore)
	})
	d.complete("fail-on", completeList(fixed(command.FailOnValues)))
	d.complete("ignore", fixed(check.Reasons()))
}

func (d *definition) dryRunFlag(dryRun *bool) {
	d.addFlags(ownGroup, func(f *pflag.FlagSet) { f.BoolVar(dryRun, "dry-run", false, "report, and change nothing") })
}

func (d *definition) graceFlag() {
	role := &d.options.Role
	d.addFlags(guardGroup, func(f *pflag.FlagSet) {
		f.DurationVar(&role.Grace, "grace", role.Grace, "how long an object must stay stale before mcgc acts")
	})
}

func (d *definition) writingFlags() {
	role := &d.options.Role
	d.addFlags(guardGroup, func(f *pflag.FlagSet) {
		f.DurationVar(&role.KeepHistory, "keep-history", role.KeepHistory,
			"how long a delete or an overwrite can be undone; 0 saves nothing")
		f.StringVar(&role.BackupDir, "backup-dir", "", "also save each object here before deleting or changing it")
		f.IntVar(&role.Concurrency, "concurrency", role.Concurrency,
			"writes in flight; putting exports back gets as many again")
		f.Float64Var(&role.QPS, "qps", 0, "writes per second, evenly spaced; put-backs aside (default: no limit)")
	})
}

func (d *definition) timeoutFlag() {
	d.addFlags(oneShotGroup, func(f *pflag.FlagSet) {
		f.DurationVar(&d.options.Timeout, "timeout", d.options.Timeout, "time limit of the run")
	})
}

func (d *definition) outputFlag() {
	d.addFlags(oneShotGroup, func(f *pflag.FlagSet) {
		f.StringVarP(&d.options.Output, "output", "o", d.options.Output, "report format: table, json or yaml")
	})
	d.complete("output", fixed(render.Formats))
}

// hide is for the shared flags that a command accepts, and has no use for.
func (d *definition) hide(flags ...string) {
	for _, name := range flags {
		d.Flags().Lookup(name).Hidden = true
	}
}
