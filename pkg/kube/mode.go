package kube

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
)

// ErrReadOnly means that a write was not sent, since its client may only read.
var ErrReadOnly = errors.New("this client may only read, so the request was not sent")

// Mode says whether the clusters that are connected with it may be written to. Its zero value is ReadOnly.
type Mode struct {
	mayWrite *atomic.Bool
}

// ReadOnly returns the mode of a client that can never write.
func ReadOnly() Mode { return Mode{} }

// ReadWrite returns the mode of a client that may write from the start.
func ReadWrite() Mode {
	mode, allowWrites := ReadOnlyUntilAllowed()
	allowWrites()
	return mode
}

// ReadOnlyUntilAllowed is for a preview, whose connections and caches go on to make the writes.
// Its clients cannot write until allowWrites is called.
func ReadOnlyUntilAllowed() (_ Mode, allowWrites func()) {
	mayWrite := &atomic.Bool{}
	return Mode{mayWrite}, func() { mayWrite.Store(true) }
}

// MayWrite reports whether a write would be sent now.
func (m Mode) MayWrite() bool { return m.mayWrite != nil && m.mayWrite.Load() }

// Mode is the one that the cluster was connected with. Connect with it to any other cluster that this one leads to.
func (c *Cluster) Mode() Mode { return c.mode }

// writeGuard enforces a Mode. It is a transport, so that no way of making a request can get round it.
type writeGuard struct {
	mode Mode
	next http.RoundTripper
}

func (g writeGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	if g.mode.MayWrite() || request.Method == http.MethodGet || isAccessReview(request) {
		return g.next.RoundTrip(request)
	}
	if request.Body != nil {
		_ = request.Body.Close() // it is in memory
	}
	return nil, ErrReadOnly
}

// isAccessReview picks the one create that is a question: the server stores nothing for it. A write with
// dryRun=All stores nothing either, but it calls webhooks and needs the right to write, so it counts as one.
func isAccessReview(request *http.Request) bool {
	const reviews = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
	return request.Method == http.MethodPost && strings.HasSuffix(request.URL.Path, reviews)
}
