package fake

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Config reaches a handler without a socket.
func Config(name string, handler http.Handler) *rest.Config {
	return &rest.Config{Host: "http://" + name + ".invalid", Transport: transport{handler}}
}

// InMemory reaches a new cluster that has the given objects.
func InMemory(objects ...Object) *rest.Config { return Config("memory", newServer("memory", objects)) }

// Hanging wraps a server so that it never answers the requests that shouldHang selects.
func Hanging(server *Server, shouldHang func(*http.Request) bool) http.Handler {
	return hanging{server, shouldHang}
}

type hanging struct {
	*Server
	shouldHang func(*http.Request) bool
}

func (h hanging) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.shouldHang(r) {
		<-r.Context().Done()
		return
	}
	h.Server.ServeHTTP(w, r)
}

// Connect returns the cluster that a handler plays.
func Connect(t testing.TB, name string, handler http.Handler) *kube.Cluster {
	cluster, err := kube.Connect(name, "the kubeconfig", Config(name, handler))
	require.NoError(t, err)
	return cluster
}

type streamer interface {
	stream(*http.Request) io.ReadCloser
}

type transport struct{ http.Handler }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	recorder := httptest.NewRecorder()
	t.ServeHTTP(recorder, request)
	response := recorder.Result()
	if err := request.Context().Err(); err != nil { // it ended while the handler took its time
		return nil, err
	}
	server, canStream := t.Handler.(streamer)
	isAcceptedWatch := response.StatusCode == http.StatusOK && request.URL.Query().Has("watch")
	if canStream && isAcceptedWatch {
		response.Body = server.stream(request)
	}
	return response, nil
}
