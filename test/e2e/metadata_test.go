package e2e

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func TestOnlyTheMetadataOfPodsIsListedAndWatched(t *testing.T) {
	w := newMember(t)
	w.live(Pod("a", "listed"))
	cluster, err := kube.Connect("member", "the test", member.Operator)
	require.NoError(t, err)
	pods := antrea.Pods(cluster)
	decode := pods.Decode
	pods.Decode = func(raw []byte) (kube.Object, error) {
		assert.NotContains(t, string(raw), `"containers"`)
		return decode(raw)
	}
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()

	var seen []string
	note := func(pod kube.Object) { seen = append(seen, pod.Metadata().String()) }
	revision, err := pods.List(ctx, kube.Current, note)
	require.NoError(t, err)

	tiers := antrea.Tiers(cluster) // unlike that of Pods, the server's cache of them began after revision 1
	_, err = tiers.List(ctx, kube.Recent, func(kube.Object) {})
	require.NoError(t, err)
	tooOld, err := tiers.Watch(ctx, "1")
	require.NoError(t, err)
	err = tooOld.Follow(ctx, func(kube.Object, bool) {})
	assert.True(t, apierrors.IsResourceExpired(err), err)

	watch, err := pods.Watch(ctx, revision)
	require.NoError(t, err)
	w.live(Pod("a", "watched"))
	err = watch.Follow(ctx, func(pod kube.Object, _ bool) {
		note(pod)
		stop()
	})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{"Pod a/listed", "Pod a/watched"}, seen)
}

// A long proof goes by the metadata, and must keep exactly what a whole list keeps.
func TestListOfChangesHasTheServicesOfAWholeList(t *testing.T) {
	w := newMember(t)
	copied := Annotated(PlainService("a", "copy"), "multicluster.antrea.io/imported-service", "true")
	w.live(Service("a", "imported"), copied, PlainService("a", "antrea-mc-taken"), PlainService("a", "own"))
	cluster, err := kube.Connect("member", "the test", w.newProxy(member).Config)
	require.NoError(t, err)
	services := antrea.Services(cluster)

	var whole, changed []kube.Object
	_, err = services.List(t.Context(), kube.Current, func(service kube.Object) { whole = append(whole, service) })
	require.NoError(t, err)
	knowsNone := func(*kube.Meta) kube.Object { return nil }
	note := func(service kube.Object) { changed = append(changed, service) }
	_, err = services.ListChanges(t.Context(), knowsNone, note)
	require.NoError(t, err)

	assert.Len(t, whole, 3)
	assert.ElementsMatch(t, whole, changed)
	assert.Len(t, w.requests(func(call *Call) bool { return call.Verb == "get" }), 3, "the user's Service is not read")
}
