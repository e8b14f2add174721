package fake

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Refusals, as an API server words them.
var (
	Forbidden   = Refusal(http.StatusForbidden, metav1.StatusReasonForbidden, "RBAC says no")
	Denied      = Refusal(http.StatusForbidden, "", `admission webhook "antrea" denied the request: no`)
	WebhookDown = Refusal(http.StatusInternalServerError, metav1.StatusReasonInternalError, `Internal error occurred: failed calling webhook "antrea"`)
)

// Refusal is an API server's error reply.
func Refusal(code int32, reason metav1.StatusReason, message string) *apierrors.StatusError {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Status: metav1.StatusFailure, Code: code, Reason: reason, Message: message}}
}

// Config reaches a handler without a socket.
func Config(name string, handler http.Handler) *rest.Config {
	return &rest.Config{Host: "http://" + name + ".invalid", Transport: transport{handler}}
}

// InMemory reaches a new cluster that has the given objects.
func InMemory(objects ...Object) *rest.Config { return Config("memory", newServer("memory", objects)) }

// Hanging is a server that never answers the requests which pass the test.
func Hanging(server *Server, test func(*http.Request) bool) http.Handler {
	return hanging{server, test}
}

type hanging struct {
	*Server
	test func(*http.Request) bool
}

func (h hanging) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.test(r) {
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
	if server, ok := t.Handler.(streamer); ok && response.StatusCode == http.StatusOK && request.URL.Query().Has("watch") {
		response.Body = server.stream(request)
	}
	return response, nil
}

// Fail writes an error reply.
func Fail(w http.ResponseWriter, refusal *apierrors.StatusError) {
	status := refusal.ErrStatus
	status.APIVersion, status.Kind = "v1", "Status"
	reply(w, int(status.Code), status)
}

func reply[T any](w http.ResponseWriter, code int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // a recorder does not fail
}
