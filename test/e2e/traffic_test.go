package e2e

import (
	"bytes"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func (w *world) newProxy(cluster *Cluster) *Proxy {
	proxy, err := cluster.NewProxy(func(call *Call) {
		w.mu.Lock()
		w.calls = append(w.calls, call)
		hook, ahead := w.hook, w.ahead[cluster]
		w.mu.Unlock()
		if ahead != 0 {
			call.Rewrite = func(reply *http.Response) {
				reply.Header.Set("Date", time.Now().Add(ahead).UTC().Format(http.TimeFormat))
			}
		}
		if hook != nil {
			hook(call)
		}
	})
	require.NoError(w.t, err)
	w.t.Cleanup(proxy.Close)
	return proxy
}

func (w *world) kubeconfig(config *rest.Config) string {
	path := filepath.Join(w.t.TempDir(), "kubeconfig")
	require.NoError(w.t, WriteKubeconfig(path, config))
	return path
}

// intercept shows each of mcgc's requests to the hook, until the next intercept.
func (w *world) intercept(hook func(*Call)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hook = hook
}

// setClock makes the cluster's replies say that it is so much later.
func (w *world) setClock(cluster *Cluster, ahead time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ahead[cluster] = ahead
}

// before calls a function once, before the first such request goes on.
func (w *world) before(verb, resource string, do func()) {
	var once sync.Once
	w.intercept(func(call *Call) {
		if call.Is(verb, resource) {
			once.Do(do)
		}
	})
}

// refuse answers every such request with an error.
func (w *world) refuse(verb, resource string, code int) {
	w.intercept(func(call *Call) {
		if call.Is(verb, resource) {
			call.Fail(code)
		}
	})
}

// requests returns mcgc's requests that pass the test, in order of arrival.
func (w *world) requests(test func(*Call) bool) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var requests []string
	for _, call := range w.calls {
		if test(call) {
			requests = append(requests, call.String())
		}
	}
	return requests
}

func (w *world) forgetRequests() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.calls = nil
}

func anyCall(*Call) bool { return true }

// changes picks the writes that are more than bookkeeping.
func changes(call *Call) bool {
	bookkeeping := []string{"events", "leases", "selfsubjectaccessreviews"}
	return call.Writes() && !slices.Contains(bookkeeping, call.Resource) && !isSettings(call.Name) && !isRecord(call)
}

// isRecord reports whether the call is about the history, a member's memory or its counter.
func isRecord(call *Call) bool {
	isCounter := call.Is("patch", "memberclusterannounces") && bytes.Contains(call.Body, []byte("mcgc/policy-counter"))
	isMemory := strings.HasPrefix(call.Name, "mcgc-member-memory.")
	isHistory := strings.HasPrefix(call.Name, "mcgc-history-")
	isCreated := call.Is("create", "configmaps") && recordName.Match(call.Body)
	return isCounter || isMemory || isHistory || isCreated
}

var recordName = regexp.MustCompile(`"name":"mcgc-(history-|member-memory\.)`)

func isSettings(name string) bool {
	return strings.HasPrefix(name, "mcgc-leader.") || strings.HasPrefix(name, "mcgc-member.")
}
