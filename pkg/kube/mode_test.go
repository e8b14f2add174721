package kube_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// configMapsIn connects to a server that accepts every request, and notes the method of each that is no read.
func configMapsIn(t *testing.T, mode kube.Mode, methods *[]string) *kube.Collection {
	server := http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodGet {
			*methods = append(*methods, request.Method)
		}
		reply.Header().Set("Content-Type", "application/json")
		_, _ = reply.Write([]byte(`{"resources": [{"name": "selfsubjectaccessreviews"}], "status": {"allowed": true}}`))
	})
	cluster, err := mode.Connect("member", "the kubeconfig", fake.Config("member", server))
	require.NoError(t, err)
	return &kube.Collection{Resource: kube.Core("ConfigMap", "configmaps"), Cluster: cluster, Namespace: "a"}
}

func tryEachWrite(t *testing.T, configMaps *kube.Collection) []error {
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "web"}}
	meta := &kube.Meta{Collection: configMaps, Namespace: "a", Name: "web"}
	_, patchErr := kube.Patch(t.Context(), meta, struct{}{})
	return []error{
		patchErr,
		kube.Create(t.Context(), configMaps, object),
		kube.TryCreate(t.Context(), configMaps, object),
		kube.Apply(t.Context(), configMaps, object),
		meta.Delete(t.Context()),
	}
}

func TestAReadOnlyClientSendsNoWrite(t *testing.T) {
	var sent []string
	configMaps := configMapsIn(t, kube.Mode{}, &sent)
	for _, err := range tryEachWrite(t, configMaps) {
		assert.ErrorIs(t, err, kube.ErrReadOnly)
		assert.False(t, kube.IsUnreachable(err))
		assert.NotContains(t, err.Error(), "network")
	}
	assert.Empty(t, sent)

	_, err := configMaps.Get(t.Context(), "a", "web")
	assert.NoError(t, err)
	assert.NoError(t, kube.RequireRights(t.Context(), configMaps.Rights("delete")), "it may ask for its rights")
}

func TestAPreviewWritesOnlyOnceItIsAllowedTo(t *testing.T) {
	var sent []string
	mode, allowWrites := kube.ReadOnlyUntilAllowed()
	first := configMapsIn(t, mode, &sent)
	second := configMapsIn(t, first.Cluster.Mode(), &sent)
	tryEachWrite(t, first)
	tryEachWrite(t, second)
	assert.Empty(t, sent)

	allowWrites()
	for _, err := range tryEachWrite(t, second) {
		assert.NoError(t, err)
	}
	assert.Len(t, sent, 5)
}
