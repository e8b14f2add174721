package mirror_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func pod(name string) fake.Object { return fake.New("Pod", "ns", name) }

// cached is a cache of a cluster's Pods.
type cached struct {
	*fake.Server
	*mirror.Cache
	t       *testing.T
	pods    *kube.Collection
	changes atomic.Int32
}

func newCached(t *testing.T, world ...fake.Object) *cached {
	c := &cached{Server: fake.NewServer(t, "member", world...), t: t}
	c.Cache = mirror.NewCache(t.Context(), func(bool) { c.changes.Add(1) })
	c.pods = mirror.Define(kube.Collection{Resource: kube.Core("Pod", "pods"), Cluster: c.Cluster},
		func(full *metav1.PartialObjectMetadata) *kube.Meta { return new(kube.MetaOf(&full.ObjectMeta)) }).Collection
	c.view()
	return c
}

func (c *cached) view() mirror.View { return c.Read(c.t.Context(), []*kube.Collection{c.pods}) }

func (c *cached) namesIn(view mirror.View) (names []string) {
	assert.NoError(c.t, view.Err(c.pods))
	for _, object := range view.Objects(c.pods) {
		names = append(names, object.Metadata().Name)
	}
	slices.Sort(names)
	return names
}

func (c *cached) namesAfter(delay time.Duration) []string {
	time.Sleep(delay)
	return c.namesIn(c.view())
}

func TestCacheFollowsChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCached(t, pod("a"), pod("b"))
		c.Remove(pod("a"))
		c.Put(pod("c"), fake.New("Secret", "ns", "d"))
		assert.Equal(t, []string{"b", "c"}, c.namesAfter(time.Second))
		assert.Equal(t, int32(2), c.changes.Load())
	})
}

func TestIdleCacheSpendsTwoCheapRequestsAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCached(t, pod("a"))
		assert.Equal(t, []string{"a"}, c.namesAfter(10*time.Minute+time.Second))
		assert.Len(t, c.Requests("list"), 1)
		assert.Len(t, c.Requests("probe"), 10)
		assert.Len(t, c.Requests("watch"), 11)
		assert.Zero(t, c.changes.Load())
		assert.Zero(t, c.Revisions.RolledBack())
	})
}

func TestCacheIsNeverBlindForLong(t *testing.T) {
	for name, c := range map[string]struct{ mute, rollBack bool }{
		"a silent watch": {true, false}, "a rollback": {false, true}, "a rollback behind a silent watch": {true, true},
	} {
		fake.Run(t, name, func(t *testing.T) {
			cache := newCached(t, pod("old"))
			restore := cache.Snapshot()
			cache.Put(pod("lost"), pod("lost"), pod("lost"))
			assert.Equal(t, []string{"lost", "old"}, cache.namesAfter(time.Second))
			if c.mute {
				cache.Mute()
			}
			if c.rollBack {
				restore()
			}
			cache.Remove(pod("lost"))
			cache.Put(pod("new"))
			assert.Equal(t, []string{"new", "old"}, cache.namesAfter(90*time.Second))
			assert.Equal(t, c.rollBack, !cache.Revisions.RolledBack().IsZero())
		})
	}
}

func TestFailureIsUnknownUntilAListSucceeds(t *testing.T) {
	for _, verb := range []string{"probe", "watch"} {
		fake.Run(t, verb, func(t *testing.T) {
			c := newCached(t, pod("a"))
			c.Refuse(verb, "Pod", fake.WebhookDown)
			time.Sleep(time.Minute + time.Millisecond)
			assert.ErrorContains(t, c.view().Err(c.pods), "cannot watch pods")
			c.Refuse("", "", nil)
			assert.Equal(t, []string{"a"}, c.namesAfter(time.Second))
		})
	}
}

func TestRefreshAndConfirmGoPastASilentWatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCached(t, pod("a"))
		only := []*kube.Collection{c.pods}
		c.Mute()
		c.Put(pod("b"))
		assert.Equal(t, []string{"a", "b"}, c.namesIn(c.Confirm(t.Context(), c.view(), only)))
		assert.Equal(t, []string{"a"}, c.namesAfter(time.Second))
		assert.Equal(t, []string{"a", "b"}, c.namesIn(c.Refresh(t.Context(), c.view(), only)))
		c.Put(pod("c"))
		assert.Equal(t, []string{"a", "b", "c"}, c.namesAfter(time.Second))
	})
}

func TestProofWhoseWatchFallsSilentIsNoProof(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCached(t, pod("a"))
		proof := c.Confirm(t.Context(), c.view(), []*kube.Collection{c.pods})
		time.Sleep(5 * time.Minute)
		assert.NoError(t, proof.Err(c.pods), "it outlasts the end of a stream")
		c.Mute()
		time.Sleep(90 * time.Second)
		assert.ErrorIs(t, proof.Err(c.pods), kube.ErrSilent)
	})
}

func TestPruneDropsWhatIsNotRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCached(t)
		c.Prune()
		c.view()
		c.Prune()
		assert.Len(t, c.Requests("list"), 1)
		c.Prune()
		c.Put(pod("a"))
		synctest.Wait()
		assert.Zero(t, c.changes.Load())
		assert.Equal(t, []string{"a"}, c.namesAfter(0))
		assert.Len(t, c.Requests("list"), 2)
	})
}

func TestLongProofDoesNotGetWhatItsFilterRefuses(t *testing.T) {
	isWanted := func(name string) bool { return name != "refused" }
	for name, mayPass := range map[string]func(*metav1.ObjectMeta) bool{
		"by the metadata": func(meta *metav1.ObjectMeta) bool { return isWanted(meta.Name) },
		"by the record":   nil,
	} {
		fake.Run(t, name, func(t *testing.T) {
			c := newCached(t, pod("refused"))
			for i := range 1000 {
				c.Put(pod(fmt.Sprint("p", i)))
			}
			filtered := *c.pods
			filtered.Filter = func(pod kube.Object) bool { return isWanted(pod.Metadata().Name) }
			filtered.MayPass = mayPass
			only := []*kube.Collection{&filtered}

			proof := c.Confirm(t.Context(), c.Read(t.Context(), only), only)
			assert.NoError(t, proof.Err(&filtered))
			assert.Len(t, proof.Objects(&filtered), 1000)
			assert.Empty(t, c.Requests("get"))
		})
	}
}

func TestLongProofReadsOnlyWhatHasChanged(t *testing.T) {
	for name, refused := range map[string]string{"with the right to get": "", "without": "get"} {
		fake.Run(t, name, func(t *testing.T) {
			var many []fake.Object
			for i := range 1000 {
				many = append(many, pod(fmt.Sprint("p", i)))
			}
			c := newCached(t, many...)
			c.Mute()
			c.Refuse(refused, "Pod", fake.Forbidden)
			c.Remove(pod("p0"), pod("p1"))
			c.Put(pod("p1"), pod("p2").Kept(), pod("new"))

			proof := c.Confirm(t.Context(), c.view(), []*kube.Collection{c.pods})
			direct := mirror.Direct{}.Read(t.Context(), []*kube.Collection{c.pods})
			assert.Equal(t, direct.Objects(c.pods), proof.Objects(c.pods))
			assert.Len(t, proof.Objects(c.pods), 1000)
			if refused == "" {
				assert.Len(t, c.Requests("get"), 3)
			}
		})
	}
}
