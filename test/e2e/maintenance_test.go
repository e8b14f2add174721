package e2e

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func eastWeb() Object { return Export("east", "Endpoints", "a", "web") }

// servedByBoth has web served by east and west, and solo by west alone. The import of web follows its exports.
func servedByBoth(t *testing.T) *world {
	w := newWorld(t)
	w.add(NewAnnounce("east"), NewAnnounce("west"), Serving(Import("Endpoints", "a", "web"), "192.0.2.1", "192.0.2.2"))
	w.live(westWeb(), eastWeb())
	w.frozen(append(exportsOf("west", "a", "solo"),
		Export("east", "Service", "a", "web"),
		Export("west", "Service", "a", "web"),
	)...)
	w.keepBeating("east")

	merging, stop := context.WithCancel(ctx)
	var merger wait.Group
	merger.Start(func() { wait.Until(w.mergeWeb, 50*time.Millisecond, merging.Done()) })
	t.Cleanup(func() {
		stop()
		merger.Wait()
	})
	return w
}

func (w *world) mergeWeb() {
	var subsets []string
	for _, export := range []Object{eastWeb(), westWeb()} {
		subsets = append(subsets, strings.Trim(JSON(w.current(export), "spec.endpoints.subsets"), "[]"))
	}
	assert.Contains(w.t, strings.Join(subsets, ""), `"addresses"`, "the Service has no address left")
	patch := `{"spec":{"endpoints":{"subsets":[` + strings.Join(subsets, ",") + `]}}}`
	w.ok(leader.Merge(ctx, Import("Endpoints", "a", "web"), patch))
}

func westInMaintenance(t *testing.T) (*world, []Object) {
	w := servedByBoth(t)
	w.run(0, leader, "drain", "west", "--yes")
	return w, nil
}

// orders returns the ConfigMaps of the orders to drain.
func (w *world) orders() []Object {
	return slices.DeleteFunc(w.all(leader, schema.GroupKind{Kind: "ConfigMap"}), func(configMap Object) bool {
		return Field(configMap, "data", "action") != "drain"
	})
}

// drainState names each order, and each export of web that is drained.
func (w *world) drainState() (state []string) {
	for _, order := range w.orders() {
		state = append(state, "order for "+Field(order, "data", "clusterID"))
	}
	for _, export := range []Object{eastWeb(), westWeb()} {
		if !strings.Contains(JSON(w.current(export), "spec"), `"addresses"`) {
			state = append(state, export.GetName())
		}
	}
	slices.Sort(state)
	return state
}

var westIsDrained = []string{"order for west", "west-a-web-endpoints"}

// westRewrites drops the marks, as Antrea does when it writes an export.
var westRewrites = move{name: "Antrea rewrites the export", do: func(w *world) {
	const rewritten = `{"metadata":{"annotations":null},` +
		`"spec":{"endpoints":{"subsets":[{"addresses":[{"ip":"192.0.2.3"}],"ports":[{"port":80}]}]}}}`
	w.ok(leader.Merge(ctx, westWeb(), rewritten))
}}

var coverIsOrderedToo = move{name: "the cover is drained too", do: func(w *world) {
	w.run(0, leader, "drain", "east", "--yes", "--kubeconfig="+leader.Kubeconfig)
}}

func TestDrainAndUndrainCommands(t *testing.T) {
	w := servedByBoth(t)
	before := JSON(w.current(westWeb()), "spec")

	preview := w.run(0, leader, "drain", "west", "--dry-run").stdout.String()
	const plan = `(?s)would-drain +ResourceExport +west-a-web-endpoints.*` +
		`west keeps the traffic of a/solo.*24 h.*NoController`
	assert.Regexp(t, plan, preview)
	assert.Contains(t, w.onTerminal(1, "n\n", leader, "drain", "west"), "Drain west? [y/N]")
	assert.Empty(t, w.requests(changes))

	confirmed := w.onTerminal(0, "y\n", leader, "drain", "west")
	assert.Contains(t, confirmed, "west is drained of 1 Service, as the leader's imports show.")
	assert.Equal(t, westIsDrained, w.drainState())
	assert.Contains(t, JSON(w.current(webImport()), "spec"), `"notReadyAddresses":[{"ip":"192.0.2.2"}]`)
	assert.Equal(t, []string{"MemberDrained"}, w.eventReasons(leader))
	repeated := w.run(0, leader, "drain", "west", "--yes")
	assert.Empty(t, repeated.stderr.String())
	assert.Contains(t, repeated.stdout.String(), "west is already drained of 1 Service")
	assert.Regexp(t, `west +maintenance, drained of 1 Service`, w.status(leader))

	undrainPreview := w.run(0, leader, "undrain", "west", "--dry-run").stdout.String()
	assert.Contains(t, undrainPreview, "west would get its traffic back")
	assert.Equal(t, westIsDrained, w.drainState())
	undrained := w.run(0, leader, "undrain", "west")
	assert.Contains(t, undrained.stdout.String(), "west has its traffic back")
	assert.Empty(t, undrained.stderr.String(), "it prints no log")
	assert.Empty(t, w.drainState())
	assert.Equal(t, before, JSON(w.current(westWeb()), "spec"))
	assert.Empty(t, w.current(westWeb()).GetAnnotations())
	assert.Contains(t, w.run(0, leader, "undrain", "west").stdout.String(), "west is not drained")
	assert.Contains(t, w.run(0, leader, "undrain", "--all").stdout.String(), "No member is drained")
	assert.Regexp(t, "^east\nwest\n", w.run(0, leader, "__complete", "drain", "").stdout.String())
}

func TestReleasedManifestsSufficeToKeepAMemberDrained(t *testing.T) {
	w, _ := westInMaintenance(t)
	arguments := append(w.install(leader, "leader"), "--keep-members=west", "--skip-rules=drain,resource-import")
	p := w.controller(leader, arguments...)
	p.awaitMetric(1, "mcgc_member_maintenance", `member="west"`)
	westRewrites.do(w)
	p.awaitLog(`"Drained"`)
	p.awaitMetric(0, "mcgc_service_served", `name="a/web"`, `member="west"`)
	p.awaitMetric(1, "mcgc_service_served", `name="a/web"`, `member="east"`)
	p.awaitMetric(1, "mcgc_service_served", `name="a/solo"`, `member="west"`)
	assert.Equal(t, westIsDrained, w.drainState())
	w.await("drain to know of the controller", func() bool {
		return !strings.Contains(w.run(0, leader, "drain", "west", "--dry-run").stdout.String(), "NoController")
	})
	w.ok(leader.Delete(ctx, w.orders()[0]))
	p.awaitLog(`"Undrained"`)
	p.stop()
	assert.Empty(t, w.drainState())
	assert.NotContains(t, p.stderr.String(), "forbidden")
}

func TestUndrainOfASilentMemberAsks(t *testing.T) {
	w, _ := westInMaintenance(t)
	w.remove(NewAnnounce("west"))
	w.live(Announce("west", time.Hour))
	w.once(0, leader, fiveMinutes, skipImports)

	complaint := w.run(2, leader, "undrain", "west").stderr.String()
	assert.Contains(t, complaint, "the leader does not hear west, so undrain asks first")
	assert.Equal(t, westIsDrained, w.drainState())
	assert.Contains(t, w.onTerminal(0, "y\n", leader, "undrain", "west"), "its time to eviction starts afresh")
	assert.Empty(t, w.drainState())
	assert.Empty(t, w.once(0, leader, fiveMinutes, skipImports).With("deleted"))
}

func TestOrdersGivenAtOnceAreAllKept(t *testing.T) {
	w := servedByBoth(t)
	var operators sync.WaitGroup
	for _, id := range []string{"east", "west", "west"} {
		operators.Go(func() { w.run(0, leader, "drain", id, "--yes") })
	}
	operators.Wait()
	assert.Len(t, w.orders(), 2)
	assert.Len(t, w.drainState(), 3, "one of the two is drained")

	w.once(0, leader, "--undrain", skipImports)
	assert.Empty(t, w.drainState())
}

func TestDrainNoticesThatItsOrderWasEndedBehindASilentWatch(t *testing.T) {
	w := servedByBoth(t)
	never := make(chan struct{})
	defer close(never)
	endOrder := sync.OnceFunc(func() { w.ok(leader.Delete(ctx, w.orders()[0])) })
	w.intercept(func(call *Call) {
		switch {
		case call.Is("watch", "configmaps"):
			call.Delay(never)
		case call.Is("patch", "resourceexports"):
			endOrder()
		}
	})

	p := w.run(1, leader, "drain", "west", "--yes")
	assert.NotContains(t, p.stdout.String(), "west is drained")
	assert.Regexp(t, `\nundrained +ResourceExport +west-a-web-endpoints`, p.stdout.String())
	assert.Contains(t, p.stderr.String(), "the order to drain member west does not stand")
	assert.Empty(t, w.drainState())
}

func TestDamagedOrderLeavesItsMemberDrained(t *testing.T) {
	w, _ := westInMaintenance(t)
	w.ok(leader.Merge(ctx, w.orders()[0], `{"data":{"version":"2"}}`))
	const complaint = `cannot read the order for member "west"`
	assert.Contains(t, w.once(1, leader, skipImports).Errors[0].Message, complaint)
	westRewrites.do(w)
	assert.Contains(t, w.run(1, leader, "drain", "west", "--yes").stderr.String(), complaint)
	assert.Equal(t, westIsDrained, w.drainState())
	w.run(0, leader, "undrain", "west")
	assert.Empty(t, w.drainState())
}

func TestADamagedOrderIsNotThatOfTheMemberItNames(t *testing.T) {
	w, _ := westInMaintenance(t)
	w.ok(leader.Merge(ctx, w.orders()[0], `{"data":{"clusterID":"east"}}`))
	damaged := w.orders()
	w.prepare(leader, "undrain", "east").start().wait()
	assert.Equal(t, damaged, w.orders())
	assert.Contains(t, w.drainState(), westWeb().GetName())

	w.run(0, leader, "undrain", "west")
	assert.Empty(t, w.drainState())
}

func TestTheLeaderIsFoundAmongTheContexts(t *testing.T) {
	w := servedByBoth(t)
	require.NoError(t, member.Join(ctx, "east", w.withToken(leader, eastToken)))
	dead := w.newProxy(member)
	dead.Close()
	w.useContexts(map[string]*rest.Config{"staging": dead.Config})
	for _, verb := range []string{"drain", "evict"} {
		complaint := w.run(1, member, verb, "west", "--all-contexts", "--yes").stderr.String()
		assert.Regexp(t, "staging cannot be read, and may be another leader's.*--context=hub", complaint)
	}
	assert.Empty(t, w.requests(changes))

	w.useContexts(map[string]*rest.Config{"west": dead.Config})
	w.run(0, member, "drain", "west", "--all-contexts", "--yes")
	assert.Equal(t, westIsDrained, w.drainState())
	preview := w.run(0, member, "evict", "west", "--contexts=east,hub", "--force", "--dry-run")
	assert.Contains(t, preview.stdout.String(), "a/solo")

	// With a second ClusterSet, the command that check prints must name the first.
	w.live(In("b", NewAnnounce("blue")))
	assert.Contains(t, w.run(2, member, "undrain", "west", "--all-contexts").stderr.String(), "several ClusterSets")
	printed := w.prepare(member, "check", "--context=hub", "--recheck=0")
	printed.start().wait()
	undrain := regexp.MustCompile(`(?m)^ +mcgc (undrain .*)$`).FindStringSubmatch(printed.stdout.String())
	require.NotNil(t, undrain)
	w.run(0, member, append(strings.Fields(undrain[1]), "--yes")...)
	assert.Empty(t, w.drainState())
}

// allowReaders lets the group readers read all of the leader, and write nothing.
func (w *world) allowReaders() {
	const rbac = "rbac.authorization.k8s.io/v1"
	const role = `rules: [{apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}]`
	const binding = "roleRef: {kind: ClusterRole, name: reader}\nsubjects: [{kind: Group, name: readers}]"
	for _, object := range []Object{
		New(rbac, "ClusterRole", "", "reader", role),
		New(rbac, "ClusterRoleBinding", "", "reader", binding),
	} {
		w.ok(client.IgnoreAlreadyExists(leader.Add(ctx, object)))
	}
}

func TestBadDrainsWriteNothing(t *testing.T) {
	w := servedByBoth(t)
	require.NoError(t, member.Join(ctx, "east", w.withToken(leader, eastToken)))
	w.allowReaders()
	for _, c := range []struct {
		on         *Cluster
		line, says string
		code       int
	}{
		{leader, "drain north --yes", `no member "north"; the members are: east, west`, 1},
		{leader, "undrain north", `no member "north"; the members are: east, west`, 1},
		{leader, "drain --yes", "name the members to drain", 2},
		{leader, "undrain west --all", "but not both", 2},
		{leader, "drain west", "no terminal to ask on; look with --dry-run, then pass --yes", 2},
		{leader, "drain west --yes -n other", "one of these namespaces: antrea-multicluster", 2},
		{leader, "drain west --yes --as-group=readers", "--as-group needs --as", 2},
		{leader, "drain west --yes --request-timeout=soon", "--request-timeout must be a length of time", 2},
		{
			leader, "drain west --yes --as=reader --as-group=readers",
			"may not create configmaps in namespace mcgc-system, patch resourceexports.*; grant that", 1,
		},
		{member, "drain west --yes", "this cluster is a member.*--context", 1},
	} {
		assert.Regexp(t, c.says, w.run(c.code, c.on, strings.Fields(c.line)...).stderr.String(), c.line)
	}
	assert.Empty(t, w.requests(changes))
	assert.Empty(t, w.drainState())
}
