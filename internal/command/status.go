package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
	"github.com/multicluster-gc/mcgc/internal/diagnose/recheck"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// settingsTimeout keeps a server that does not answer from being waited for twice.
const settingsTimeout = 5 * time.Second

// Status shows the state of one cluster: in the role that is named, or else in each that it plays.
type Status struct {
	Recheck time.Duration
}

// Run prints a report for each role.
func (s Status) Run(ctx context.Context, o Options) error {
	if err := cmp.Or(o.validate(), validateRecheck(s.Recheck)); err != nil {
		return err
	}
	loaded, err := kubeconfig.Load(ctx, o.Role.Connection)
	if err != nil {
		return err
	}
	ctx, limit := withTimeLimit(ctx, o.Timeout)
	defer limit.release()

	roles, findErr := findRoles(ctx, o.Role, loaded)
	codes := []ExitCode{Exit(findErr)}
	for i, role := range roles {
		if i > 0 {
			fmt.Print(render.Separator(o.Output))
		}
		outcome, err := s.look(ctx, role, loaded)
		if err == nil {
			err = outcome.print(o.Output)
		}
		codes = append(codes, Exit(err))
	}
	slices.Sort(codes)
	return cmp.Or(codes...).orNil()
}

// findRoles returns a configuration for the role that is named, or else for each that the cluster plays.
// If some of them could not be looked for, it returns the others beside the error.
func findRoles(ctx context.Context, given config.Role, loaded *rest.Config) (roles []config.Role, _ error) {
	if given.Name != "" {
		return []config.Role{given}, nil
	}
	cluster, err := kube.ReadOnly().Connect("", ownCredentials, loaded)
	if err != nil {
		return nil, err
	}
	progress := newProgress()
	progress.show("reaching the cluster")
	found, failure := discover(ctx, cluster, given.Namespace)
	progress.clear()

	isMember := func(p survey.Participant) bool { return p.Role == member.Name }
	firstMember := slices.IndexFunc(found, isMember)
	severalMembers := firstMember >= 0 && firstMember < len(found)-1
	if severalMembers {
		// Given no namespace, the member role refuses to choose between them, and says why.
		found = append(found[:firstMember], survey.Participant{Role: member.Name})
	}
	for _, participant := range found {
		role := given.For(participant.Role).In(&participant)
		if err := role.Validate(); err != nil {
			return nil, err
		}
		roles = append(roles, role)
	}
	if len(roles) == 1 && failure == nil {
		if err := given.RefuseFlagsOfOtherRole(roles[0].Name); err != nil {
			return nil, err
		}
	}
	return roles, failure
}

func (s Status) look(ctx context.Context, role config.Role, loaded *rest.Config) (Outcome, error) {
	cluster, err := kube.ReadOnly().Connect(role.Name, ownCredentials, loaded)
	if err != nil {
		return Outcome{}, err
	}
	readCtx, cancel := context.WithTimeout(ctx, settingsTimeout)
	defer cancel()
	var controller *published.Settings
	role, readErr := besideController(readCtx, cluster, role)
	if readErr == nil {
		controller, readErr = role.PublishedAt(cluster).Read(readCtx)
	}
	role, origin := role.Adopting(controller)

	sweep, err := s.lastingReport(ctx, role, cluster)
	if err != nil {
		return Outcome{}, err
	}
	if origin != "" {
		sweep.Note(origin)
	} else {
		noteUnknownSettings(sweep, role, readErr)
	}
	if controller != nil && controller.Health.Broken() {
		sweep.Warnings = append(sweep.Warnings, controllerWarning(role, controller.Health))
	}
	// What a controller has published changes no exit code.
	status := render.ClusterStatus{Report: sweep, Controller: controller}
	return outcomeOf(status, render.Cluster).withErrorsOf(sweep), nil
}

// lastingReport reports only the differences that outlast --recheck.
func (s Status) lastingReport(ctx context.Context, role config.Role, cluster *kube.Cluster) (*report.Report, error) {
	asLeader := role.LeaderOptions()
	asLeader.AlwaysReportFleetSilent = true
	sweeper, err := newRole(ctx, role, cluster, asLeader, role.MemberOptions())
	if err != nil {
		return nil, err
	}
	progress := newProgress()
	defer progress.clear()
	engine := newEngine(cluster, sweeper, oneShotOptions(role, progress))
	engine.Grace = s.Recheck

	look := func(earlier *report.Report) *report.Report { return recheck.Lasting(engine.Sweep(ctx).Report, earlier) }
	sweep, _ := recheck.Run(ctx, recheck.Options{Delay: s.Recheck, Progress: progress.show}, look)
	if ctx.Err() != nil { // it ended during a look, or during the wait
		sweep.Fail(context.Cause(ctx).Error())
	}
	return sweep, nil
}

// noteUnknownSettings is for a cluster on which no controller has published any, or where reading them has failed.
func noteUnknownSettings(sweep *report.Report, role config.Role, readErr error) {
	settings := "the controller's settings in namespace " + role.StateNamespace
	why := "no controller has published its settings in namespace " + role.StateNamespace
	switch {
	case apierrors.IsForbidden(readErr):
		why = settings + " may not be read"
	case readErr != nil:
		why = settings + " could not be read"
	}
	isSaidAlready := slices.ContainsFunc(sweep.Errors, func(failure report.Error) bool {
		return readErr != nil && failure.Message == readErr.Error()
	})
	if readErr != nil && !isSaidAlready {
		sweep.Note("the controller's settings and holds are unknown: " + readErr.Error())
	}

	showsTimes := role.Name == leader.Name && len(sweep.Members) > 0
	if showsTimes && !role.Given.Has("stale-after") {
		sweep.Note(fmt.Sprintf("times assume --stale-after=%.0fh, since %s; "+
			"if it has another value, pass it here too", role.StaleAfter.Hours(), why))
	}
}

func controllerWarning(role config.Role, health published.Health) report.Warning {
	kubectl := slices.Concat([]string{"kubectl"}, role.Flags("kubeconfig", "context"))
	kubectl = append(kubectl, "-n", role.StateNamespace)
	selector := "--selector=app.kubernetes.io/name=mcgc,app.kubernetes.io/component=" + role.Name
	warning := report.Warning{
		Reason:  published.ReasonControllerDown,
		Message: fmt.Sprintf("mcgc's %s controller is %s: %s", role.Name, health.State, health.Message),
		Remedy:  []string{display.Command(append(kubectl, "describe", "pods", selector)...)},
	}
	if health.State == published.Failing {
		warning.Reason = published.ReasonControllerFailing
		warning.Remedy = []string{display.Command(append(kubectl, "logs", "--tail=50", selector)...)}
	}
	return warning
}
