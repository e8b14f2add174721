package monitor_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/internal/controller"
	"github.com/multicluster-gc/mcgc/internal/controller/events"
	"github.com/multicluster-gc/mcgc/internal/controller/monitor"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// running is a controller with a Monitor, on the clock of testing/synctest.
type running struct {
	mu       sync.Mutex
	problems []report.Problem
	logged   int
	sweeps   atomic.Int32
}

func start(t *testing.T, own *fake.Server, role stale.Role, namespace string) *running {
	r := &running{}
	log := funcr.New(func(_, line string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.logged += strings.Count(line, `"msg"="Problem"`)
	}, funcr.Options{})
	self := survey.Participant{Context: role.Name(), Role: role.Name(), Namespace: namespace, Cluster: own.Cluster}
	self.OnceCommand = func(...string) string { return "" }
	self.LeaderCommand = func(string, ...string) string { return "" }
	monitored := monitor.New(role, self)
	engine := fake.Engine(role)
	engine.Grace = 30 * time.Second
	loop := controller.NewLoop(engine, controller.Options{
		Log:    log,
		Events: events.NewRecorder(own.Cluster, namespace, log),
		Check:  monitored.AfterSweep,
		Swept: func(sweep *report.Report) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.problems = sweep.Problems
			r.sweeps.Add(1)
		},
	})

	ctx, stop := context.WithCancel(t.Context())
	var goroutines sync.WaitGroup
	goroutines.Go(func() { assert.NoError(t, loop.Start(ctx)) })
	t.Cleanup(func() {
		stop()
		goroutines.Wait()
	})
	return r
}

// afterTwoMinutes keeps east heard for that long, and then returns the problems and how many have been logged.
func (r *running) afterTwoMinutes(hub *fake.Server) (causes []string, logged int) {
	for range 12 {
		hub.Put(fake.Heard("east", fake.Epoch.Sub(hub.Time())))
		time.Sleep(10 * time.Second)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, problem := range r.problems {
		causes = append(causes, problem.Reason+" "+problem.Cluster)
	}
	return causes, r.logged
}

func eventsOf(server *fake.Server, reason string) int {
	isOther := func(event fake.Object) bool { return event.Reason != reason }
	return len(slices.DeleteFunc(server.Objects("Event"), isOther))
}

func TestLeaderTellsOfAProblemOnceAndInTime(t *testing.T) {
	fake.Run(t, "leader", func(t *testing.T) {
		hub := fake.NewServer(t, "leader", fake.Heard("east", 0))
		r := start(t, hub, leader.New(hub.Cluster, fake.LeaderOptions()), fake.LeaderNamespace)
		synctest.Wait() // for the lists that fill the caches
		unmerged := fake.Export("east", "Service", "shop", "web").On(80)
		pending := []string{"ImportPending leader"}

		for _, step := range []struct {
			name   string
			change func()
			causes []string
			told   int
		}{
			{"nothing is wrong", func() {}, nil, 0},
			{"an export is not merged", func() { hub.Put(unmerged) }, pending, 1},
			{"it stays so", func() {}, pending, 1},
			{"it is withdrawn", func() { hub.Remove(unmerged) }, nil, 1},
			{"it returns", func() { hub.Put(unmerged) }, pending, 2},
		} {
			listed := len(hub.Requests("list"))
			step.change()
			causes, logged := r.afterTwoMinutes(hub)
			assert.Equal(t, step.causes, causes, step.name)
			assert.Equal(t, step.told, logged, step.name)
			assert.Equal(t, step.told, eventsOf(hub, "ImportPending"), step.name)
			assert.Len(t, hub.Requests("list"), listed, "%s: a check lists nothing", step.name)
		}
	})
}

func TestMemberTellsOfWhatIsWrongOnItAlone(t *testing.T) {
	fake.Run(t, "member", func(t *testing.T) {
		elsewhere := fake.Export("west", "Service", "shop", "web").On(80) // the leader's controller tells of that
		hub := fake.NewServer(t, "leader", fake.Heard("east", 0), elsewhere)
		east := fake.NewServer(t, "member", fake.ClusterSet("east"), fake.Namespace("shop"), fake.Settings(""))
		east.Refuse("get", "Secret", fake.Forbidden)
		r := start(t, east, member.New(east.Cluster, fake.MemberOptions(hub)), fake.MemberNamespace)
		causes, _ := r.afterTwoMinutes(hub)
		assert.Empty(t, causes)

		listed := len(hub.Requests("list"))
		east.Put(fake.New("ServiceExport", "shop", "typo"))
		causes, _ = r.afterTwoMinutes(hub)
		assert.Equal(t, []string{"NotExportable east"}, causes)
		assert.Len(t, hub.Requests("list"), listed, "a check lists nothing on the leader")

		east.Refuse("list", "ClusterSet", fake.Forbidden) // the sweeps go on, from the cache
		causes, _ = r.afterTwoMinutes(hub)
		assert.Equal(t, []string{"NotExportable east"}, causes, "a check that cannot run clears nothing")

		east.Refuse("get", "Secret", fake.Forbidden)
		east.Put(fake.ClusterSet("east").Named("second")) // with two, every sweep fails before it reads
		causes, logged := r.afterTwoMinutes(hub)
		assert.Equal(t, []string{"NotExportable east"}, causes, "it has not been seen to end")
		assert.Equal(t, 1, logged)
	})
}

func TestACheckDelaysNoSweep(t *testing.T) {
	fake.Run(t, "member", func(t *testing.T) {
		hub := fake.NewServer(t, "leader", fake.Heard("east", 0))
		east := fake.NewServer(t, "member", fake.ClusterSet("east"), fake.Namespace("shop"), fake.Settings(""))
		checking := make(chan struct{}, 1)
		release := make(chan struct{})
		defer close(release)
		east.Intercept(func(request fake.Request) *apierrors.StatusError {
			if request.Kind == "Node" { // only a check reads those
				checking <- struct{}{}
				<-release
			}
			return nil
		})
		r := start(t, east, member.New(east.Cluster, fake.MemberOptions(hub)), fake.MemberNamespace)
		<-checking

		before := r.sweeps.Load()
		east.Put(fake.ACNP("old"))
		time.Sleep(3 * time.Second)
		assert.Greater(t, r.sweeps.Load(), before)
	})
}

func TestMemberThatGoesByFlagsAloneTellsOfItsFindings(t *testing.T) {
	fake.Run(t, "member", func(t *testing.T) {
		hub := fake.NewServer(t, "leader", fake.Import("ServiceImport", "shop", "web").On(80))
		east := fake.NewServer(t, "member", fake.Namespace("shop"), fake.Settings(""))
		east.Refuse("get", "Secret", fake.Forbidden)
		r := start(t, east, member.New(east.Cluster, fake.MemberOptions(hub)), fake.MemberNamespace)
		causes, _ := r.afterTwoMinutes(hub)
		assert.Equal(t, []string{"Missing member"}, causes)
	})
}
