package e2e

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
	"github.com/multicluster-gc/mcgc/test/standin"
)

// world is one test's use of the clusters. Its methods do not end the test, so
// hooks may call them. Whatever is declared live is checked when the test ends.
type world struct {
	t *testing.T
	// proxies carry all of mcgc's requests, and kubeconfigs lead to them.
	proxies     map[*Cluster]*Proxy
	kubeconfigs map[*Cluster]string
	// env has further variables for mcgc.
	env []string

	mu    sync.Mutex
	fates map[Object]fate
	hook  func(*Call)
	// ahead has the clusters whose Date header is wrong.
	ahead map[*Cluster]time.Duration
	calls []*Call
}

type fate struct {
	cluster *Cluster
	live    bool
	// frozen objects must not be written at all.
	frozen bool
}

func newWorld(t *testing.T) *world {
	require.NoError(t, emptyClusters())
	w := &world{t: t, proxies: map[*Cluster]*Proxy{}, kubeconfigs: map[*Cluster]string{}, fates: map[Object]fate{}, ahead: map[*Cluster]time.Duration{}}
	for _, cluster := range []*Cluster{leader, member} {
		w.proxies[cluster] = w.newProxy(cluster)
		w.kubeconfigs[cluster] = w.kubeconfig(w.proxies[cluster].Config)
	}
	t.Cleanup(w.checkLive)
	return w
}

// newMember is a world in which the member has joined as east.
func newMember(t *testing.T) *world {
	w := newWorld(t)
	require.NoError(t, member.Join(ctx, "east", w.withToken(leader, eastToken)))
	return w
}

func (w *world) withToken(cluster *Cluster, token string) *rest.Config {
	config := rest.CopyConfig(w.proxies[cluster].Config)
	config.BearerToken = token
	return config
}

func emptyClusters() error {
	var group errgroup.Group
	for _, cluster := range []*Cluster{leader, member} {
		for _, kind := range Kinds {
			group.Go(func() error {
				objects, err := cluster.All(ctx, kind)
				if meta.IsNoMatchError(err) {
					return nil
				}
				return errors.Join(err, Each(slices.DeleteFunc(objects, isServersOwn), func(object Object) error { return cluster.Purge(ctx, object) }))
			})
		}
	}
	return group.Wait()
}

func isServersOwn(object Object) bool {
	return object.GetNamespace() == "default" || object.GetNamespace() == MemberNamespace && slices.Contains([]string{"ConfigMap", "Lease"}, object.GetKind()) &&
		Name(object) != Name(Settings(""))
}

func home(object Object) *Cluster { return homeOf(object.GroupVersionKind().GroupKind()) }

// homeOf is the cluster on which objects of that kind belong.
func homeOf(kind schema.GroupKind) *Cluster {
	if slices.Contains([]schema.GroupKind{Announces, Exports, Imports, {Kind: "ConfigMap"}}, kind) {
		return leader
	}
	return member
}

func (w *world) ok(err error) {
	w.t.Helper()
	assert.NoError(w.t, err)
}

// add creates objects, as Antrea, and expects nothing of them.
func (w *world) add(objects ...Object) {
	w.t.Helper()
	w.ok(Each(objects, func(object Object) error { return home(object).Add(ctx, object, Antrea) }))
}

// live creates objects that must survive.
func (w *world) live(objects ...Object) {
	w.t.Helper()
	w.add(objects...)
	w.expect(true, objects...)
}

// frozen creates objects that must stay as they are.
func (w *world) frozen(objects ...Object) {
	w.t.Helper()
	w.add(objects...)
	w.freeze(objects...)
}

func (w *world) freeze(objects ...Object) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, object := range objects {
		w.fates[object] = fate{cluster: home(object), live: true, frozen: true}
	}
}

// forget expects nothing more of what has the objects' names.
func (w *world) forget(objects ...Object) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.fates, func(known Object, _ fate) bool { return slices.Contains(Names(objects), Name(known)) })
}

// garbage creates objects that must go.
func (w *world) garbage(objects ...Object) {
	w.t.Helper()
	w.add(objects...)
	w.expect(false, objects...)
}

func (w *world) expect(live bool, objects ...Object) {
	for _, object := range objects {
		w.expectOn(home(object), live, object)
	}
}

func (w *world) expectOn(cluster *Cluster, live bool, object Object) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fates[object] = fate{cluster: cluster, live: live}
}

// remove takes objects away, as their owner would.
func (w *world) remove(objects ...Object) {
	w.t.Helper()
	for _, object := range objects {
		w.expect(false, object)
		w.ok(home(object).Purge(ctx, object))
	}
}

func (w *world) fated(live bool) map[Object]fate {
	w.mu.Lock()
	defer w.mu.Unlock()
	fates := maps.Clone(w.fates)
	maps.DeleteFunc(fates, func(_ Object, f fate) bool { return f.live != live })
	return fates
}

// standing sorts the live objects, or the garbage, into those that are still
// there and those that have been deleted.
func (w *world) standing(live bool) (there, deleted []Object) {
	w.t.Helper()
	fates := w.fated(live)
	var mu sync.Mutex
	w.ok(Each(slices.Collect(maps.Keys(fates)), func(object Object) error {
		current, err := fates[object].cluster.Current(ctx, object)
		if fates[object].frozen {
			assert.Equal(w.t, object, current, "it was to stay as it is")
		}
		mu.Lock()
		defer mu.Unlock()
		if current != nil && current.GetUID() == object.GetUID() && current.GetDeletionTimestamp().Equal(object.GetDeletionTimestamp()) {
			there = append(there, object)
		} else {
			deleted = append(deleted, object)
		}
		return err
	}))
	return there, deleted
}

func (w *world) checkLive() {
	w.t.Helper()
	_, deleted := w.standing(true)
	assert.Empty(w.t, Names(deleted), "live objects were deleted")
}

// checkClean checks that all the garbage is deleted, and nothing else.
func (w *world) checkClean() {
	w.t.Helper()
	there, _ := w.standing(false)
	assert.Empty(w.t, Names(there), "garbage is left")
	w.checkLive()
}

// checkUntouched checks that not even garbage is deleted.
func (w *world) checkUntouched() {
	w.t.Helper()
	_, deleted := w.standing(false)
	assert.Empty(w.t, Names(deleted), "garbage was deleted too soon")
	w.checkLive()
}

func (w *world) awaitClean() {
	w.t.Helper()
	w.await("the garbage to go", func() bool {
		there, _ := w.standing(false)
		return len(there) == 0
	})
	w.checkLive()
}

// await has a limit only so that a broken test ends.
func (w *world) await(what string, done func() bool) {
	w.t.Helper()
	for limit := time.Now().Add(3 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		require.False(w.t, time.Now().After(limit) || w.t.Failed(), "gave up waiting for %s", what)
	}
}

func (w *world) current(object Object) Object {
	w.t.Helper()
	current, err := home(object).Current(ctx, object)
	w.ok(err)
	return current
}

func (w *world) all(cluster *Cluster, kind schema.GroupKind) []Object {
	w.t.Helper()
	objects, err := cluster.All(ctx, kind)
	w.ok(err)
	return slices.DeleteFunc(objects, isServersOwn)
}

// antrea runs the stand-in for Antrea's leader controller until the test ends.
func (w *world) antrea() *standin.Leader {
	controller := &standin.Leader{}
	require.NoError(w.t, controller.Start(ctx, leader))
	w.t.Cleanup(func() { w.ok(controller.Uninstall(ctx)) })
	return controller
}

// importedWeb returns the imports of Service a/web, and what Antrea makes of them.
func importedWeb() []Object { return append(importsOf("a", "web"), localsOf("a", "web")...) }

func importsOf(namespace, name string) []Object {
	return []Object{Import("ServiceImport", namespace, name), Import("Endpoints", namespace, name)}
}

func localsOf(namespace, name string) []Object {
	return []Object{Service(namespace, name), Endpoints(namespace, name), ServiceImport(namespace, name)}
}

func exportsOf(id, namespace, name string) []Object {
	return []Object{Export(id, "Service", namespace, name), Export(id, "Endpoints", namespace, name)}
}

func kept(object Object) Object { return Labelled(object, "mcgc/keep", "true") }

// several returns n objects.
func several(n int, object func(name string) Object) []Object {
	objects := make([]Object, n)
	for i := range objects {
		objects[i] = object("n" + strconv.Itoa(i))
	}
	return objects
}
