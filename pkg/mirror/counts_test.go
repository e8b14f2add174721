package mirror_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestCollectionThatCountsHasItsObjectsToo(t *testing.T) {
	web := func(name string) fake.Object { return fake.New("Pod", "shop", name).Labelled("app", "web") }
	server := fake.NewServer(t, "member", web("one"), web("two"))
	pods := mirror.DefineCounts(kube.Collection{Resource: kube.Core("Pod", "pods"), Cluster: server.Cluster},
		func(pod *metav1.ObjectMeta) mirror.Key { return mirror.Key{Name: pod.Labels["app"]} })

	view := mirror.Direct{}.Read(t.Context(), []*kube.Collection{pods.Collection})
	assert.Equal(t, []mirror.Key{{Name: "web"}}, pods.Keys(view))
	assert.False(t, pods.Has(view, mirror.Key{Name: "db"}))
	assert.Len(t, view.Objects(pods.Collection), 2)
}
