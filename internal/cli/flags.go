package cli

import (
	"flag"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/klog/v2"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// allHolds is what a bare --force stands for.
const allHolds = "all"

// settings is one command's flags.
type settings struct {
	program string
	flags   *pflag.FlagSet

	role, kubeconfig, context, namespace, stateNamespace string
	// namedNamespace is empty if namespace is the role's default.
	namedNamespace string
	keepMembers    []string

	as, requestTimeout string
	asGroups           []string

	// kubeconfigs stands in for kubeconfig in a command that takesSeveralKubeconfigs.
	takesSeveralKubeconfigs bool
	kubeconfigs             []string

	failOn string
	// ignores is what validation has made of ignoreTexts.
	ignoreTexts []string
	ignores     []check.Ignore

	contexts    []string
	allContexts bool
	recheck     time.Duration

	leaderKubeconfig, leaderContext, leaderNamespace, clusterID string
	serviceImports                                              string
	skipRules, skipNamespaces                                   []string
	staleAfter, settle                                          time.Duration
	maxDeletePercent                                            int

	// onlyLooks is set for status, check and explain.
	onlyLooks bool
	// isController is set for a role that runs without --once.
	isController bool
	// earlierTimers is set for a leader controller.
	earlierTimers *published.EarlierTimers

	dryRun, yes bool
	backupDir   string
	concurrency int
	qps         float64

	timeout time.Duration
	output  string

	once, exitCode, leaderElect  bool
	repair, undrain              bool
	grace, parkFor, drainAfter   time.Duration
	force                        []string
	metricsAddress, probeAddress string
}

type flagGroup func(*settings, *pflag.FlagSet)

var allFlags = []flagGroup{
	roleFlag,
	connectionFlags,
	routeFlags,
	judgingFlags,
	lookingFlags,
	verdictFlags,
	actingFlags,
	oneShotFlags,
	sweepFlags,
}

// bind adds some groups of flags to the command. The settings of all other flags get their defaults.
func (s *settings) bind(command *cobra.Command, groups ...flagGroup) {
	for _, group := range allFlags {
		group(s, pflag.NewFlagSet("defaults", pflag.PanicOnError))
	}
	s.flags = command.Flags()
	s.flags.SortFlags = false
	for _, group := range groups {
		group(s, s.flags)
	}

	logging := flag.NewFlagSet("klog", flag.PanicOnError)
	klog.InitFlags(logging)
	s.flags.AddGoFlag(logging.Lookup("v"))
	s.completeFlags(command)
}

func roleFlag(s *settings, f *pflag.FlagSet) {
	f.StringVar(&s.role, "role", "", "the part that this cluster plays: leader or member")
}

func connectionFlags(s *settings, f *pflag.FlagSet) {
	if s.takesSeveralKubeconfigs {
		f.StringArrayVar(&s.kubeconfigs, "kubeconfig", nil,
			"kubeconfig file; repeat it to read several, each by itself (default: as kubectl, then in-cluster)")
	} else {
		f.StringVar(&s.kubeconfig, "kubeconfig", "", "kubeconfig file (default: as kubectl, then in-cluster)")
	}
	f.StringVar(&s.context, "context", "", "kubeconfig context")
	f.StringVar(&s.as, "as", "", "user to impersonate")
	f.StringArrayVar(&s.asGroups, "as-group", nil, "group to impersonate; it may be repeated")
	f.StringVar(&s.requestTimeout, "request-timeout", "0",
		"time limit of one request, or of a pause in a list, never of a watch; 0 means 20s")
	f.StringVarP(&s.namespace, "namespace", "n", "",
		"Antrea's namespace (default: antrea-multicluster, or kube-system on a member)")
	f.StringVar(&s.stateNamespace, "state-namespace", leader.DefaultStateNamespace,
		"namespace of parked exports, orders, Leases and published settings")
	f.StringSliceVar(&s.keepMembers, "keep-members", nil, "leader: cluster IDs never to evict, or to drain for silence")
}

func contextsFlags(s *settings, f *pflag.FlagSet) {
	f.StringSliceVar(&s.contexts, "contexts", nil,
		"kubeconfig contexts of the leader and its members (default: the current one)")
	f.BoolVar(&s.allContexts, "all-contexts", false, "every context of the kubeconfig that is in a ClusterSet")
}

func routeFlags(s *settings, f *pflag.FlagSet) {
	f.StringVar(&s.leaderKubeconfig, "leader-kubeconfig", "",
		"member: reach the leader by this file, not by the ClusterSet")
	f.StringVar(&s.leaderContext, "leader-context", "",
		"member: reach the leader by this context, not by the ClusterSet")
	f.StringVar(&s.leaderNamespace, "leader-namespace", "",
		"member: Antrea's namespace on the leader (default: from the ClusterSet)")
	f.StringVar(&s.clusterID, "cluster-id", "", "member: this cluster's ID (default: from the ClusterSet)")
}

func judgingFlags(s *settings, f *pflag.FlagSet) {
	f.DurationVar(&s.staleAfter, "stale-after", leader.DefaultStaleAfter,
		"leader: the silence that makes a member stale")
	f.StringVar(&s.serviceImports, "service-imports", "antrea", "member: which ServiceImports to judge: antrea or all")
	f.DurationVar(&s.settle, "settle", 15*time.Minute,
		"member: how long a leader that was rebuilt or restored gets to fill again; 0 is no time")
	f.StringSliceVar(&s.skipNamespaces, "skip-namespaces", nil,
		"member: namespaces whose imports and exports to leave alone")
	f.StringSliceVar(&s.skipRules, "skip-rules", nil, "rules not to run")
	f.IntVar(&s.maxDeletePercent, "max-delete-percent", 50,
		"hold if more than this share is stale at once; 100 never holds")
}

func lookingFlags(s *settings, f *pflag.FlagSet) {
	f.DurationVar(&s.recheck, "recheck", 5*time.Second,
		"report a difference only if it is still there this much later; 0 looks once")
}

func verdictFlags(s *settings, f *pflag.FlagSet) {
	f.StringVar(&s.failOn, "fail-on", string(check.SeverityProblem), "the least that exits 4: problem or warning")
	f.StringArrayVar(&s.ignoreTexts, "ignore", nil,
		"accept REASON, or REASON:GLOB over cluster/namespace/name; it may be repeated")
}

func yesFlag(s *settings, f *pflag.FlagSet) { f.BoolVarP(&s.yes, "yes", "y", false, "do not ask") }

func dryRunFlag(s *settings, f *pflag.FlagSet) {
	f.BoolVar(&s.dryRun, "dry-run", false, "report, and change nothing")
}

func graceFlag(s *settings, f *pflag.FlagSet) {
	f.DurationVar(&s.grace, "grace", 30*time.Second, "how long an object must stay stale or wrong before that counts")
}

func actingFlags(s *settings, f *pflag.FlagSet) {
	dryRunFlag(s, f)
	f.StringVar(&s.backupDir, "backup-dir", "", "write each object here before deleting or changing it")
	f.IntVar(&s.concurrency, "concurrency", stale.DefaultConcurrency, "writes in flight")
	f.Float64Var(&s.qps, "qps", 0, "writes per second (default: no limit)")
}

func timeoutFlag(s *settings, f *pflag.FlagSet) {
	f.DurationVar(&s.timeout, "timeout", 10*time.Minute, "time limit of a one-shot run")
}

func oneShotFlags(s *settings, f *pflag.FlagSet) {
	timeoutFlag(s, f)
	f.StringVarP(&s.output, "output", "o", render.Table, "report format: table, json or yaml")
}

func sweepFlags(s *settings, f *pflag.FlagSet) {
	f.BoolVar(&s.once, "once", false, "sweep once, print a report and exit")
	graceFlag(s, f)
	f.StringSliceVar(&s.force, "force", nil, "with --once: go past the holds named, or all")
	f.Lookup("force").NoOptDefVal = allHolds
	f.BoolVar(&s.exitCode, "exit-code", false,
		"with --once --dry-run: wait out grace, and exit 4 if anything would be deleted or repaired")
	f.DurationVar(&s.parkFor, "park-for", 168*time.Hour, "leader: how long an eviction can be undone; 0 parks nothing")
	f.BoolVar(&s.repair, "repair", false, "also set right what is missing or outdated")
	f.DurationVar(&s.drainAfter, "drain-after", 0,
		"leader controller: take the traffic off a member that is silent this long; 0 is never (default 30s)")
	f.BoolVar(&s.undrain, "undrain", false,
		"leader: give every drained member its traffic back, heard or not, and end every order")
	f.BoolVar(&s.leaderElect, "leader-elect", false, "controller: sweep only while holding a Lease")
	f.StringVar(&s.metricsAddress, "metrics-bind-address", ":8080", "controller: address of /metrics; 0 turns it off")
	f.StringVar(&s.probeAddress, "health-probe-bind-address", ":8081",
		"controller: address of /healthz and /readyz; 0 turns them off")
}

// forceCommand returns the command line that goes past holds.
func (s *settings) forceCommand(holds string) string {
	if s.repair {
		return s.onceCommand("--force="+holds, "--repair")
	}
	return s.onceCommand("--force=" + holds)
}

// onceCommand returns the command line of a one-shot run.
// It repeats the flags that decide which clusters are meant and what is stale.
func (s *settings) onceCommand(flags ...string) string {
	repeated := s.given(
		"kubeconfig", "context", "as", "as-group", "namespace", "state-namespace", "keep-members", "stale-after",
		"leader-kubeconfig", "leader-context", "leader-namespace", "cluster-id",
		"service-imports", "settle", "skip-namespaces", "skip-rules", "max-delete-percent",
		"park-for", "backup-dir", "qps",
	)
	return s.command("--role="+s.role, slices.Concat([]string{"--once"}, flags, repeated))
}

// command words a command line of mcgc.
func (s *settings) command(first string, rest []string) string {
	return s.program + " " + display.Command(append([]string{first}, rest...)...)
}

// given repeats those of the flags that are on the command line.
func (s *settings) given(names ...string) []string {
	var words []string
	for _, name := range names {
		if given := s.flags.Lookup(name); given != nil && given.Changed {
			for _, value := range typedEach(given) {
				words = append(words, "--"+name+"="+value)
			}
		}
	}
	return words
}

// typed is a flag's value as one would type it.
func typed(flag *pflag.Flag) string {
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		return strings.Join(list.GetSlice(), ",")
	}
	return flag.Value.String()
}

// typedEach has one value for each time that the flag must be typed. Those that take no commas are repeated.
func typedEach(flag *pflag.Flag) []string {
	if flag.Value.Type() == "stringArray" {
		return flag.Value.(pflag.SliceValue).GetSlice()
	}
	return []string{typed(flag)}
}
