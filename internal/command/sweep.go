package command

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"k8s.io/klog/v2"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/heap"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// AllHolds is what a bare --force stands for.
const AllHolds = "all"

// Sweep is mcgc without a command: one role, run once or as a controller.
type Sweep struct {
	Once, DryRun, ExitCode bool
	Force                  []string
	Controller             Controller
}

// Run sweeps until it is done, or in a controller until the context ends.
func (s Sweep) Run(ctx context.Context, o Options) error {
	heap.Use(heap.ForPod)
	if slices.Equal(s.Force, []string{AllHolds}) {
		s.Force = o.Role.Holds()
	}
	if s.drainsByDefault(o.Role) {
		o.Role.DrainAfter = leader.DefaultDrainAfter
	}
	if err := s.validate(o); err != nil {
		return err
	}
	mode := kube.ReadWrite()
	if s.DryRun {
		mode = kube.ReadOnly()
	}
	if s.Once {
		return s.runOnce(ctx, o, mode)
	}
	return s.Controller.run(ctx, o.Role, mode)
}

// drainsByDefault is true of a leader controller, unless it is told otherwise, or would evict a member first.
func (s Sweep) drainsByDefault(role config.Role) bool {
	isLeaderController := role.Name == leader.Name && !s.Once
	isToldOtherwise := role.Given.Has("drain-after") || role.Undrain
	return isLeaderController && !isToldOtherwise && role.StaleAfter > leader.DefaultDrainAfter
}

// waitsOutGrace is false of a plain dry run, which shows at once what it finds.
func (s Sweep) waitsOutGrace() bool { return !s.DryRun || s.ExitCode }

func (s Sweep) validate(o Options) error {
	role := o.Role
	drains := role.DrainAfter != 0
	hasTimeForGrace := !s.Once || !s.waitsOutGrace() || role.Grace < o.Timeout
	return cmp.Or(
		config.Require(role.Name != "", "say which part this cluster plays: --role=leader or --role=member"),
		o.validate(),
		config.OneOf("force", role.Holds(), s.Force...),
		config.Require(s.Once || len(s.Force) == 0,
			"--force needs --once: a controller that ignores holds would turn the next outage into deletes"),
		config.Require(!s.ExitCode || s.Once && s.DryRun, "--exit-code needs --once and --dry-run"),
		config.Require(!drains || role.DrainAfter >= leader.MinDrainAfter,
			fmt.Sprintf("--drain-after must be at least %s, "+
				"or a member that misses two heartbeats would lose its traffic; 0 turns draining off",
				leader.MinDrainAfter)),
		config.Require(role.DrainAfter < role.StaleAfter,
			fmt.Sprintf("--drain-after must be less than --stale-after, which is %s: "+
				"an evicted member has nothing left to drain", role.StaleAfter)),
		config.Require(!drains || !s.Once,
			"--drain-after needs a controller, which watches the silence itself; leave --once out"),
		config.Require(!drains || !role.Undrain, "--undrain would undo each drain at once; leave --drain-after out"),
		config.Require(hasTimeForGrace, "--timeout must be longer than --grace, which the run may have to wait out"),
		s.Controller.validate(),
	)
}

func (s Sweep) runOnce(ctx context.Context, o Options, mode kube.Mode) error {
	cluster, err := connect(ctx, mode, o.Role)
	if err != nil {
		return err
	}
	ctx, limit := withTimeLimit(ctx, o.Timeout)
	defer limit.release()
	o.Role, err = besideController(ctx, cluster, o.Role)
	if err != nil {
		return reportOutcome(failedSweep(o.Role, cluster, err), render.Sweep).print(o.Output)
	}
	role, err := newRole(ctx, o.Role, cluster, o.Role.LeaderOptions(), o.Role.MemberOptions())
	if err != nil {
		return err
	}
	progress := newProgress()
	options := oneShotOptions(o.Role, progress)
	options.Force = s.Force
	if !isTerminal(os.Stderr) { // a Job that is killed leaves nothing but its log
		options.Log = klog.Background()
	}
	if !s.waitsOutGrace() {
		options.Grace = stale.None
	}

	sweep := newEngine(cluster, role, options).Once(ctx)
	recordEvents(ctx, cluster, o.Role.AntreaNamespace(), options.Log, sweep)
	progress.clear()

	outcome := reportOutcome(sweep, render.Sweep)
	wouldWrite := sweep.Summary[report.WouldDelete]+sweep.Summary[report.WouldRepair] > 0
	if s.ExitCode && wouldWrite {
		outcome.code = cmp.Or(outcome.code, ExitProblem)
	}
	return outcome.print(o.Output)
}
