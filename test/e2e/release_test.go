package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// The proof is about one object. Another that took its name may still need its finalizer, even while it terminates.
func TestReleaseSparesAnotherObjectOfTheSameName(t *testing.T) {
	const finalizer = "example.com/hold"
	w := newWorld(t)
	cluster, err := kube.Connect("member", "the test's credentials", member.Operator)
	require.NoError(t, err)
	services := &kube.Collection{Resource: kube.Core("Service", "services"), Cluster: cluster}
	service := Finalized(PlainService("a", "web"), finalizer)
	addTerminating := func() *kube.Meta {
		w.add(service.DeepCopy())
		require.NoError(t, member.Delete(ctx, service.DeepCopy()))
		added, err := services.Current(ctx, "a", "web")
		require.NoError(t, err)
		require.True(t, added.Terminating())
		return added
	}
	first := addTerminating()
	require.NoError(t, member.Purge(ctx, service.DeepCopy()))
	second := addTerminating()

	require.NoError(t, first.Release(ctx, []string{finalizer}))
	spared := w.current(service)
	require.NotNil(t, spared, "the second Service lost its finalizer")
	assert.Equal(t, second.ResourceVersion, spared.GetResourceVersion())

	require.NoError(t, second.Release(ctx, []string{finalizer}))
	assert.Nil(t, w.current(service))
}
