package e2e

import (
	"errors"
	"slices"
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
	// proxies carry all of mcgc's requests, and kubeconfigs point to them.
	proxies     map[*Cluster]*Proxy
	kubeconfigs map[*Cluster]string
	// env has further variables for mcgc.
	env []string
	// operands follow a scenario's command.
	operands []string

	mu           sync.Mutex
	expectations map[Object]expectation
	hook         func(*Call)
	// ahead has the clusters whose Date header is wrong.
	ahead map[*Cluster]time.Duration
	calls []*Call
}

func newWorld(t *testing.T) *world {
	require.NoError(t, emptyClusters())
	w := &world{
		t:            t,
		proxies:      map[*Cluster]*Proxy{},
		kubeconfigs:  map[*Cluster]string{},
		expectations: map[Object]expectation{},
		ahead:        map[*Cluster]time.Duration{},
	}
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

// admit returns the token of a new account on the leader. The account goes with the test, since check would report it.
func (w *world) admit(account string) string {
	config, err := leader.Admit(ctx, account)
	if !assert.NoError(w.t, err) {
		return ""
	}
	w.t.Cleanup(func() { w.ok(leader.Delete(ctx, New("v1", "ServiceAccount", LeaderNamespace, account, ""))) })
	return config.BearerToken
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
				objects = slices.DeleteFunc(objects, belongsToAPIServer)
				purgeErr := Each(objects, func(object Object) error { return cluster.Purge(ctx, object) })
				return errors.Join(err, purgeErr)
			})
		}
	}
	return group.Wait()
}

// belongsToAPIServer reports whether the API server made the object for itself.
func belongsToAPIServer(object Object) bool {
	switch object.GetNamespace() {
	case "default":
		return true
	case MemberNamespace:
		isConfigMapOrLease := object.GetKind() == "ConfigMap" || object.GetKind() == "Lease"
		isAntreaSettings := Name(object) == Name(Settings(""))
		return isConfigMapOrLease && !isAntreaSettings
	}
	return false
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

// remove takes objects away, as their owner would.
func (w *world) remove(objects ...Object) {
	w.t.Helper()
	for _, object := range objects {
		w.expect(false, object)
		w.ok(home(object).Purge(ctx, object))
	}
}

// await polls until done returns true. The timeout is generous, because it only has to end a broken test.
func (w *world) await(what string, done func() bool) {
	w.t.Helper()
	deadline := time.Now().Add(3 * time.Minute)
	for !done() {
		require.False(w.t, time.Now().After(deadline) || w.t.Failed(), "gave up waiting for %s", what)
		time.Sleep(50 * time.Millisecond)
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
	return slices.DeleteFunc(objects, belongsToAPIServer)
}

// antrea runs the stand-in for Antrea's leader controller until the test ends.
func (w *world) antrea() *standin.Leader {
	controller := &standin.Leader{}
	require.NoError(w.t, controller.Start(ctx, leader))
	w.t.Cleanup(func() { w.ok(controller.Uninstall(ctx)) })
	return controller
}
