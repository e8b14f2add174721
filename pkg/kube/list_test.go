package kube_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/pace"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// A server sends a custom resource's items before its resourceVersion, and those of a built-in kind after it.
var twoPods = map[string]string{
	"items first": `{"items":[{"metadata":{"name":"a"}},{"metadata":{"name":"b"}}],"metadata":{"resourceVersion":"7"}}`,
	"items last":  `{"metadata":{"resourceVersion":"7"},"items":[{"metadata":{"name":"a"}},{"metadata":{"name":"b"}}]}`,
}

// replying answers every request with the body that it makes.
type replying func(*http.Request) io.Reader

func (body replying) RoundTrip(request *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body(request)), Request: request}, nil
}

func podsOf(t *testing.T, server replying) *kube.Collection {
	t.Helper()
	config := &rest.Config{Host: "http://member.invalid", Transport: server}
	cluster, err := kube.Connect("member", "the kubeconfig", config)
	require.NoError(t, err)
	pods := kube.Collection{Resource: kube.Core("Pod", "pods"), Cluster: cluster}
	trim := func(full *metav1.PartialObjectMetadata) *kube.Meta { return new(kube.MetaOf(&full.ObjectMeta)) }
	return mirror.Define(pods, trim).Collection
}

func text(reply string) replying {
	return func(*http.Request) io.Reader { return strings.NewReader(reply) }
}

func listNames(t *testing.T, pods *kube.Collection) (names []string, err error) {
	t.Helper()
	_, err = pods.List(t.Context(), kube.Current, func(pod kube.Object) { names = append(names, pod.Metadata().Name) })
	return names, err
}

func TestOnlyAWholeListSucceeds(t *testing.T) {
	for name, reply := range twoPods {
		t.Run(name, func(t *testing.T) {
			names, err := listNames(t, podsOf(t, text(reply)))
			require.NoError(t, err)
			assert.Equal(t, []string{"a", "b"}, names)

			for length := range len(reply) {
				_, err := listNames(t, podsOf(t, text(reply[:length])))
				assert.Error(t, err, reply[:length])
			}
		})
	}
}

func TestRepliesThatAreNoListOfPods(t *testing.T) {
	const version = `"metadata":{"resourceVersion":"7"}`
	for reply, want := range map[string]string{
		`<html>`:                                     "it sends no JSON",
		`{"kind":"Status","status":"Success"}`:       "the reply is not a Kubernetes list",
		`{` + version + `,"items":{}}`:               "it is not an array",
		`{` + version + `,"items":[{"metadata":7}]}`: "on the member cluster: a Pod does not decode",
	} {
		_, err := listNames(t, podsOf(t, text(reply)))
		assert.ErrorContains(t, err, want, reply)
	}

	names, err := listNames(t, podsOf(t, text(`{`+version+`,"items":null}`)))
	assert.NoError(t, err)
	assert.Empty(t, names)
}

// trickle waits before each piece of a reply.
type trickle struct {
	ctx   context.Context
	reply io.Reader
	pause time.Duration
}

func (r trickle) Read(into []byte) (int, error) {
	const pieceSize = 20
	if !pace.Sleep(r.ctx, r.pause) {
		return 0, r.ctx.Err()
	}
	return r.reply.Read(into[:min(len(into), pieceSize)])
}

func TestTimeLimitOfAListIsOnEachWaitForTheServer(t *testing.T) {
	pausing := func(pause time.Duration) replying {
		return func(request *http.Request) io.Reader {
			if request.URL.Path == "/version" {
				return strings.NewReader("{}")
			}
			return trickle{request.Context(), strings.NewReader(twoPods["items last"]), pause}
		}
	}
	fake.Run(t, "a long reply that keeps coming", func(t *testing.T) {
		names, err := listNames(t, podsOf(t, pausing(15*time.Second)))
		assert.NoError(t, err)
		assert.Len(t, names, 2)
	})
	fake.Run(t, "a reply that stalls", func(t *testing.T) {
		_, err := listNames(t, podsOf(t, pausing(25*time.Second)))
		assert.ErrorIs(t, err, kube.ErrSlow)
	})
	fake.Run(t, "a caller that takes its time", func(t *testing.T) {
		_, err := podsOf(t, pausing(time.Second)).List(t.Context(), kube.Current, func(kube.Object) {
			time.Sleep(time.Minute)
		})
		assert.NoError(t, err)
	})
}

func TestOnlyARecentListAsksForTheServersCache(t *testing.T) {
	for name, c := range map[string]struct {
		freshness kube.Freshness
		pageSize  int64
		want      string
	}{
		"current":               {kube.Current, 0, "limit=500"},
		"recent":                {kube.Recent, 0, "limit=500&resourceVersion=0"},
		"recent, large objects": {kube.Recent, 50, "limit=50"},
	} {
		var query string
		pods := podsOf(t, func(request *http.Request) io.Reader {
			query = request.URL.RawQuery
			return strings.NewReader(twoPods["items last"])
		})
		pods.PageSize = c.pageSize
		_, err := pods.List(t.Context(), c.freshness, func(kube.Object) {})
		require.NoError(t, err)
		assert.Equal(t, c.want, query, name)
	}
}
