package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/internal/diagnose/recheck"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// settingsTimeout keeps a server that does not answer from being waited for twice.
const settingsTimeout = 5 * time.Second

func newStatus(program string) *cobra.Command {
	s := &settings{program: program}
	command := &cobra.Command{
		Use:   "status",
		Short: "Show one cluster's counts, timers and holds: mcgc status --context=hub",
		Long: `Show the state of one cluster on one screen, and change nothing.

Without --role, it shows each role that the cluster plays. For flags that are not
given, it takes the values of the controller that runs there. It also shows that
controller's holds, and says if it is down or failing.`,
		Example: examples(program, `
# Who is silent, and when are they evicted?
mcgc status --context=hub

# Can this member reach its leader, and are its exports there?
mcgc status --context=east`),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			roles, err := s.settingsPerRole(command.Context())
			if err != nil {
				return err
			}
			var codes []exitCode
			for i, role := range roles {
				if i > 0 {
					fmt.Print(render.Separator(s.output))
				}
				if code := role.runStatus(command.Context()); code != 0 {
					codes = append(codes, code)
				}
			}
			if len(codes) == 0 {
				return nil
			}
			return slices.Min(codes)
		},
	}
	s.bind(command, roleFlag, connectionFlags, routeFlags, judgingFlags, lookingFlags, oneShotFlags)
	return command
}

// settingsPerRole returns settings for --role, or else for each role that the cluster plays.
func (s *settings) settingsPerRole(ctx context.Context) ([]*settings, error) {
	if s.role != "" {
		if err := s.validate(); err != nil {
			return nil, err
		}
		scoped, err := s.forRole(s.role, nil)
		return []*settings{scoped}, err
	}
	if err := s.validateForAnyRole(); err != nil {
		return nil, err
	}
	cluster, err := s.connect()
	if err != nil {
		return nil, failed(err)
	}
	ctx, release := s.bounded(ctx)
	defer release()
	progress := newProgress()
	progress.show("reaching the cluster")
	discovery, err := survey.Discover(ctx, cluster.Cluster, s.namespace)
	found := discovery.Participants
	progress.clear()
	if err != nil {
		return nil, failed(fmt.Errorf("cannot tell which role the cluster plays: %w", err))
	}
	isMember := func(p survey.Participant) bool { return p.Role == member.Name }
	firstMember := slices.IndexFunc(found, isMember)
	severalMembers := firstMember >= 0 && firstMember < len(found)-1
	if severalMembers {
		// Given no namespace, the member role refuses to choose between them, and says why.
		found = append(found[:firstMember], survey.Participant{Role: member.Name})
	}

	var perRole []*settings
	for _, participant := range found {
		scoped, err := s.forRole(participant.Role, map[string]string{"namespace": s.namespaceFlag(&participant)})
		if err == nil && len(found) == 1 {
			err = s.refuseFlags(participant.Role, scoped.facts().otherFlags)
		}
		if err != nil {
			return nil, err
		}
		perRole = append(perRole, scoped)
	}
	return perRole, nil
}

// namespaceFlag is the -n that leads to a participant, or is empty if none is needed.
func (s *settings) namespaceFlag(participant *survey.Participant) string {
	roleDefault := (&settings{role: participant.Role}).facts().namespace
	if s.namespace != participant.Namespace && participant.Namespace == roleDefault {
		return ""
	}
	return cmp.Or(participant.Namespace, s.namespace)
}

func (s *settings) runStatus(ctx context.Context) exitCode {
	cluster, err := s.connect()
	if err != nil {
		return failed(err)
	}
	readCtx, cancel := context.WithTimeout(ctx, min(s.timeout, settingsTimeout))
	defer cancel()
	controller, readErr := s.publishedAt(cluster).Read(readCtx)
	s, origin := s.adopting(controller)
	engine, err := s.engineFor(cluster)
	if err != nil {
		return failed(err)
	}

	run := func(ctx context.Context) *report.Report { return s.lastingReport(ctx, engine) }
	sweep := s.sweep(ctx, engine, cluster, run)
	switch {
	case origin != "":
		sweep.Note(origin)
	case s.role == leader.Name && !s.flags.Changed("stale-after") && len(sweep.Members) > 0:
		why := "no controller has published its settings in namespace " + s.stateNamespace
		if apierrors.IsForbidden(readErr) {
			why = "the controller's settings in namespace " + s.stateNamespace + " may not be read"
		}
		sweep.Note(fmt.Sprintf("times assume --stale-after=%.0fh, since %s; "+
			"if it has another value, pass it here too", s.staleAfter.Hours(), why))
	}
	if controller != nil && controller.Health.Broken() {
		sweep.Warnings = append(sweep.Warnings, s.controllerWarning(controller.Health))
	}
	if err := show(s.output, render.ClusterStatus{Report: sweep, Controller: controller}, render.Cluster); err != nil {
		return failed(err)
	}
	return s.exitCodeOf(sweep) // what a controller has published changes no exit code
}

func (s *settings) controllerWarning(health published.Health) report.Warning {
	kubectl := slices.Concat([]string{"kubectl"}, s.given("kubeconfig", "context"))
	kubectl = append(kubectl, "-n", s.stateNamespace)
	selector := "--selector=app.kubernetes.io/name=mcgc,app.kubernetes.io/component=" + s.role
	warning := report.Warning{
		Reason:  published.ReasonControllerDown,
		Message: fmt.Sprintf("mcgc's %s controller is %s: %s", s.role, health.State, health.Message),
		Remedy:  []string{display.Command(append(kubectl, "describe", "pods", selector)...)},
	}
	if health.State == published.Failing {
		warning.Reason = published.ReasonControllerFailing
		warning.Remedy = []string{display.Command(append(kubectl, "logs", "--tail=50", selector)...)}
	}
	return warning
}

// lastingReport reports only the differences that outlast --recheck.
func (s *settings) lastingReport(ctx context.Context, engine *stale.Engine) *report.Report {
	look := func(earlier *report.Report) *report.Report { return recheck.Lasting(engine.Sweep(ctx).Report, earlier) }
	sweep, _ := recheck.Run(ctx, recheck.Options{Delay: s.recheck, Progress: engine.Progress}, look)
	if ctx.Err() != nil { // it ended during a look, or during the wait
		sweep.Fail(context.Cause(ctx).Error())
	}
	return sweep
}
