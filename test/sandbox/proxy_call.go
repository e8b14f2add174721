package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Call is one request. Unless the hook answers it, it is forwarded.
type Call struct {
	Cluster *Cluster
	// Verb is as in RBAC, or "discover".
	Verb, Resource, Name string
	Request              *http.Request
	// Body is that of a create or a patch.
	Body []byte

	// Rewrite, if the hook sets it, may change the server's reply.
	Rewrite func(*http.Response)

	proxy    *Proxy
	reply    http.ResponseWriter
	answered bool
}

// classify fills in the verb, the resource and the name from the request.
func (c *Call) classify() {
	parts := strings.Split(strings.Trim(c.Request.URL.Path, "/"), "/")
	// A resource's path begins with api/VERSION or apis/GROUP/VERSION.
	prefix := map[string]int{"api": 2, "apis": 3}[parts[0]]
	if prefix == 0 || len(parts) <= prefix {
		c.Verb = "discover"
		c.Name = c.Request.URL.Path
		return
	}
	parts = parts[prefix:]
	isNamespaced := parts[0] == "namespaces" && len(parts) > 2
	if isNamespaced {
		parts = parts[2:]
	}
	c.Resource = parts[0]
	c.Name = strings.Join(parts[1:], "/")
	c.Verb = verbsByMethod[c.Request.Method]
	if c.Request.URL.Query().Get("watch") == "true" {
		c.Verb = "watch"
	} else if c.Verb == "get" && c.Name == "" {
		c.Verb = "list"
	}
	if c.Verb == "create" || c.Verb == "patch" {
		c.Body, _ = io.ReadAll(c.Request.Body) // the server refuses one that is cut short
		c.Request.Body = io.NopCloser(bytes.NewReader(c.Body))
	}
}

var verbsByMethod = map[string]string{
	http.MethodGet:    "get",
	http.MethodPost:   "create",
	http.MethodPut:    "update",
	http.MethodPatch:  "patch",
	http.MethodDelete: "delete",
}

func (c *Call) String() string {
	return strings.Join(strings.Fields(c.Verb+" "+c.Resource+" "+c.Name), " ")
}

// Is reports whether the call has that verb and resource.
func (c *Call) Is(verb, resource string) bool { return c.Verb == verb && c.Resource == resource }

// Writes reports whether the call would change something.
func (c *Call) Writes() bool {
	return c.Request.Method != http.MethodGet && !c.Request.URL.Query().Has("dryRun")
}

func (c *Call) forwardTo(reply http.ResponseWriter) {
	c.answered = true
	transport := c.proxy.operator
	if c.Request.Header.Get("Authorization") != "" {
		transport = c.proxy.anonymous
	}
	forwarder := &httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) {
			request.SetURL(c.proxy.target)
			request.Out.Header.Del("Accept-Encoding") // so that hooks see plain bodies
		},
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      Quiet,
		ModifyResponse: func(response *http.Response) error {
			if c.Rewrite != nil {
				c.Rewrite(response)
			}
			return nil
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	forwarder.ServeHTTP(reply, c.Request)
}

// Absorb lets the request take effect, and returns the reply instead of passing it on.
func (c *Call) Absorb() *httptest.ResponseRecorder {
	recorded := httptest.NewRecorder()
	c.forwardTo(recorded)
	return recorded
}

// Answer sends a reply of the hook's own.
func (c *Call) Answer(code int, contentType string, body []byte) {
	c.answered = true
	c.reply.Header().Set("Content-Type", contentType)
	c.reply.WriteHeader(code)
	_, _ = c.reply.Write(body) // the client may be dead
}

// Fail answers with an API error. A 429 asks the client to retry after a second.
func (c *Call) Fail(code int) {
	failure := apierrors.NewGenericServerResponse(code, c.Verb, schema.GroupResource{}, "", "injected", 0, false)
	status := failure.ErrStatus
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	switch code {
	case http.StatusGone:
		status.Reason = metav1.StatusReasonExpired
	case http.StatusTooManyRequests:
		status.Details = &metav1.StatusDetails{RetryAfterSeconds: 1}
		c.reply.Header().Set("Retry-After", "1")
	}
	body, _ := json.Marshal(status) // a Status always encodes
	c.Answer(code, "application/json", body)
}

// Hang never answers.
func (c *Call) Hang() {
	<-c.Request.Context().Done()
	panic(http.ErrAbortHandler)
}

// SetQuery changes a parameter of the request.
func (c *Call) SetQuery(key, value string) {
	query := c.Request.URL.Query()
	query.Set(key, value)
	c.Request.URL.RawQuery = query.Encode()
}

// Delay keeps the reply's body back until the channel is closed.
func (c *Call) Delay(until <-chan struct{}) {
	c.Rewrite = func(response *http.Response) {
		response.Body = &delayedBody{ReadCloser: response.Body, until: until, ctx: c.Request.Context()}
	}
}

type delayedBody struct {
	io.ReadCloser
	until <-chan struct{}
	ctx   context.Context
}

func (d *delayedBody) Read(into []byte) (int, error) {
	select {
	case <-d.until:
		return d.ReadCloser.Read(into)
	case <-d.ctx.Done():
		return 0, d.ctx.Err()
	}
}
