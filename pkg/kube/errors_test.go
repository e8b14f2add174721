package kube_test

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// refused returns the error of a create that the handler answers.
func refused(t *testing.T, handler http.HandlerFunc) error {
	pods := &kube.Collection{
		Resource:  kube.Core("Pod", "pods"),
		Cluster:   fake.Connect(t, "leader", handler),
		Namespace: "ns",
	}
	pods.Advice.Denied = "ask the role"
	return kube.Create(t.Context(), pods, &fake.Object{})
}

func status(refusal *apierrors.StatusError) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fake.Fail(w, refusal) }
}

func TestRefusals(t *testing.T) {
	type class struct{ gone, namespaceGone, denied bool }
	const cannot = "cannot create pods in namespace ns on the leader cluster: "
	missing := func(resource string) http.HandlerFunc {
		return status(apierrors.NewNotFound(schema.GroupResource{Resource: resource}, "x"))
	}
	for name, c := range map[string]struct {
		reply http.HandlerFunc
		class class
		says  string
	}{
		"no such object": {missing("pods"), class{gone: true}, cannot + `pods "x" not found`},
		"no such namespace": {
			reply: missing("namespaces"),
			class: class{gone: true, namespaceGone: true},
			says:  cannot + `namespaces "x" not found`,
		},
		"no such API": {
			reply: status(fake.Refusal(404, "NotFound", "no route")),
			class: class{},
			says:  cannot + "no route; check that the CRD is installed and served",
		},
		"a proxy's 404": {http.NotFound, class{}, "check that the CRD is installed and served"},
		"RBAC": {
			reply: status(fake.Forbidden),
			class: class{},
			says:  cannot + "RBAC says no; grant create on pods with RBAC to the user in the kubeconfig",
		},
		"denied with 403": {status(fake.Denied), class{denied: true}, "denied the request: no; ask the role"},
		"denied with 400": {
			reply: status(fake.Refusal(400, "", `admission webhook "a" denied the request without explanation`)),
			class: class{denied: true},
			says:  "ask the role",
		},
		"denied by a policy": {
			reply: status(fake.Refusal(
				403,
				"Forbidden",
				"ValidatingAdmissionPolicy 'a' with binding 'b' denied request",
			)),
			class: class{},
			says:  "change that policy",
		},
		"denial quoted": {
			reply: status(fake.Refusal(403, "Forbidden", `user said: admission webhook "a" denied the request`)),
			class: class{},
			says:  "grant create on pods",
		},
		"webhook down": {status(fake.WebhookDown), class{}, "bring that webhook back"},
		"expired token": {
			reply: status(apierrors.NewUnauthorized("no")),
			class: class{},
			says: "the leader cluster at http://leader.invalid rejects the credentials, " +
				"which have expired or been revoked; renew them in the kubeconfig",
		},
	} {
		t.Run(name, func(t *testing.T) {
			err := refused(t, c.reply)
			assert.ErrorContains(t, err, c.says)
			assert.Equal(t, c.class, class{kube.IsGone(err), kube.IsNamespaceGone(err), kube.IsDenied(err)})
			assert.False(t, kube.IsUnreachable(err))
		})
	}
}

type brokenTransport struct{ err error }

func (b brokenTransport) RoundTrip(*http.Request) (*http.Response, error) { return nil, b.err }

func TestConnectionFaults(t *testing.T) {
	const server = "the leader cluster at https://leader.invalid"
	const (
		unreachable = "cannot reach " + server + ": no route; check its address, its health and the network"
		timedOut    = "cannot reach " + server + ": it did not answer in time; " +
			"check its address, its health and the network"
		untrusted = "the certificate of " + server + " is not trusted: unknown CA; check the CA in Secret s"
		stopped   = "stopped before the work was done; run again to finish"
	)
	for want, cause := range map[string]error{
		unreachable: errors.New("no route"),
		timedOut:    context.DeadlineExceeded,
		untrusted:   &tls.CertificateVerificationError{Err: errors.New("unknown CA")},
		stopped:     context.Canceled,
	} {
		cluster, err := kube.Connect("leader", "Secret s", &rest.Config{
			Host:        "https://user:password@leader.invalid",
			BearerToken: "token",
			Transport:   brokenTransport{cause},
		})
		require.NoError(t, err)
		err = ask(t, cluster)
		assert.EqualError(t, err, want)
		assert.True(t, kube.IsUnreachable(err), want)
		assert.False(t, kube.IsGone(err), want)
	}
}
