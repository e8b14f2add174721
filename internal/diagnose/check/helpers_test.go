package check_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// world is a leader, hub, and members whose Secrets may not be read.
type world struct {
	hub      *fake.Server
	members  map[string]*fake.Server
	contexts []survey.Context
}

func newWorld(t testing.TB, ids ...string) *world {
	w := &world{hub: fake.NewServer(t, "hub"), members: map[string]*fake.Server{}}
	w.contexts = append(w.contexts, survey.Context{Name: "hub", Config: fake.Config("hub", w.hub)})
	for _, id := range ids {
		clusterSet := fake.ClusterSet(id).Created(time.Hour)
		server := fake.NewServer(t, id, clusterSet, fake.Namespace("shop"), fake.Settings(""))
		server.Refuse("get", "Secret", fake.Forbidden)
		w.hub.Put(fake.Heard(id, 0))
		w.members[id] = server
		w.contexts = append(w.contexts, survey.Context{Name: id, Config: fake.Config(id, server)})
	}
	return w
}

// serve has members export a Service, and Antrea do all that follows.
func (w *world) serve(name string, exporters ...string) {
	const address = "10.0.0.1"
	w.hub.Put(
		fake.Import("ServiceImport", "shop", name).On(80),
		fake.Import("Endpoints", "shop", name).Serving(fake.At(address)...),
	)
	for _, id := range exporters {
		w.hub.Put(
			fake.Export(id, "Service", "shop", name).On(80),
			fake.Export(id, "Endpoints", "shop", name).Serving(fake.At(address)...),
		)
		w.members[id].Put(
			fake.New("ServiceExport", "shop", name),
			fake.New("Service", "shop", name).On(80).WithIP(address),
			fake.ReadySlice("shop", name, "172.16.0.1"),
		)
	}
	for _, server := range w.members {
		server.Put(
			fake.Service("shop", name).On(80).WithIP("10.1.0.1"),
			fake.ServiceImport("shop", name).On(80).WithIP("10.1.0.1"),
			fake.Endpoints("shop", name).Serving(fake.At(address)...),
		)
	}
}

func (w *world) begin(ctx context.Context) *survey.Survey {
	optionsFor := func(participant *survey.Participant) survey.Options {
		options := survey.Options{
			Engine:   fake.Engine(nil).Options,
			AsLeader: fake.LeaderOptions(),
			AsMember: member.Options{Namespace: participant.Namespace},
			OnceCommand: func(flags ...string) string {
				return strings.Join(append([]string{"sweep", participant.Context}, flags...), " ")
			},
			RecoverCommand: "recover " + participant.Context,
			RepairCommand:  "repair " + participant.Context,
			LeaderCommand:  func(verb string, ids ...string) string { return verb + " " + strings.Join(ids, " ") },
		}
		options.Engine.DryRun = true
		options.Engine.Advise = remedy.Sweep{Repair: options.RepairCommand, Recover: options.RecoverCommand}.Advise
		options.Engine.ForceCommand = func(holds string) string { return options.OnceCommand("--force=" + holds) }
		return options
	}
	request := survey.Request{Contexts: w.contexts, StateNamespace: "mcgc-system", OptionsFor: optionsFor}
	return survey.Begin(ctx, request)
}

// causes leaves out NoGateway, which these worlds all have.
func causes(result *check.Result) (causes []string) {
	for _, failure := range result.Errors {
		causes = append(causes, "error "+failure.String())
	}
	isNoGateway := func(p check.Problem) bool { return p.Reason == checks.NoGateway }
	for _, problem := range slices.DeleteFunc(slices.Clone(result.Problems), isNoGateway) {
		causes = append(causes, problem.Reason+" on "+problem.Cluster+": "+problem.Message)
	}
	return causes
}

func (w *world) check(ctx context.Context) *check.Result {
	surveyed := w.begin(ctx)
	surveyed.Look(ctx)
	return check.Run(surveyed, nil)
}
