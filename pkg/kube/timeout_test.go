package kube_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestSlowKindIsNoDeadServer(t *testing.T) {
	for name, dead := range map[string]bool{"only Pods hang": false, "everything hangs": true} {
		fake.Run(t, name, func(t *testing.T) {
			began := time.Now()
			err := ask(t, fake.Connect(t, "leader", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				if dead || r.URL.Path != "/version" {
					<-r.Context().Done()
				}
			})))
			assert.Less(t, time.Since(began), 30*time.Second)
			assert.Equal(t, dead, kube.IsUnreachable(err))
			want := "the server answers other requests, but not this one"
			if dead {
				want = "did not answer in time"
			}
			assert.ErrorContains(t, err, want)
		})
	}
}

func TestTimeToLogInIsNotTheServers(t *testing.T) {
	fake.Run(t, "40 s", func(t *testing.T) {
		newLogin := func(string, map[string]string, rest.AuthProviderConfigPersister) (rest.AuthProvider, error) {
			return slowLogin{}, nil
		}
		rest.RegisterAuthProviderPlugin("slow", newLogin) //nolint:errcheck // fails only under -count
		config := fake.Config("leader", http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		config.AuthProvider = &clientcmdapi.AuthProviderConfig{Name: "slow"}
		cluster, err := kube.Connect("leader", "the kubeconfig", config)
		require.NoError(t, err)
		assert.NoError(t, ask(t, cluster))
	})
}

type slowLogin struct{ next http.RoundTripper }

func (slowLogin) Login() error { return nil }

func (slowLogin) WrapTransport(next http.RoundTripper) http.RoundTripper { return slowLogin{next} }

func (s slowLogin) RoundTrip(request *http.Request) (*http.Response, error) {
	time.Sleep(40 * time.Second)
	return s.next.RoundTrip(request)
}

func TestServerIsNamedWithItsPathAndNoPassword(t *testing.T) {
	for host, want := range map[string]string{
		"https://user:password@hub:6443":      "https://hub:6443",
		"https://hub/":                        "https://hub",
		"https://rancher/k8s/clusters/c-1a2/": "https://rancher/k8s/clusters/c-1a2",
	} {
		config := fake.Config("hub", nil)
		config.Host = host
		cluster, err := kube.Connect("leader", "the kubeconfig", config)
		require.NoError(t, err)
		assert.Equal(t, want, cluster.Server)
	}
}

func TestReachTriesAgainOnlyWhereThatMayHelp(t *testing.T) {
	cases := map[string]struct {
		firstReply   int
		wantRequests int
		wantReached  bool
	}{
		"too many requests": {http.StatusTooManyRequests, 2, true},
		"a server error":    {http.StatusServiceUnavailable, 2, true},
		"a wrong token":     {http.StatusUnauthorized, 1, false},
	}
	for name, c := range cases {
		fake.Run(t, name, func(t *testing.T) {
			requests := 0
			cluster := fake.Connect(t, "leader", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				requests++
				if requests == 1 {
					w.WriteHeader(c.firstReply)
				}
			}))
			err := cluster.Reach(t.Context(), time.Second)
			assert.Equal(t, c.wantReached, err == nil, err)
			assert.Equal(t, c.wantRequests, requests)
		})
	}
}
