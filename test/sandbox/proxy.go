package sandbox

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// Proxy stands between mcgc and an API server, and lets a test see and spoil
// each request. A request without a token goes on as the cluster's Operator.
type Proxy struct {
	// Config reaches the proxy, with no credentials.
	Config *rest.Config

	server              *httptest.Server
	target              *url.URL
	operator, anonymous http.RoundTripper
	hook                func(*Call)

	mu      sync.Mutex
	watches map[*Call]context.CancelFunc
}

// Call is one request. Unless the hook answers it, it is forwarded.
type Call struct {
	Cluster *Cluster
	// Verb is as in RBAC, or "discover".
	Verb, Resource, Name string
	Request              *http.Request

	// Rewrite, if the hook sets it, may change the server's reply.
	Rewrite func(*http.Response)

	proxy    *Proxy
	reply    http.ResponseWriter
	answered bool
}

// NewProxy starts a proxy on loopback that calls the hook for each request.
func (c *Cluster) NewProxy(hook func(*Call)) (p *Proxy, err error) {
	p = &Proxy{hook: hook, watches: map[*Call]context.CancelFunc{}}
	if p.target, err = url.Parse(c.Config.Host); err != nil {
		return nil, err
	}
	if p.operator, err = rest.TransportFor(c.Operator); err != nil {
		return nil, err
	}
	if p.anonymous, err = rest.TransportFor(rest.AnonymousClientConfig(c.Config)); err != nil {
		return nil, err
	}
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		p.serve(&Call{Cluster: c, Request: request, proxy: p, reply: reply})
	}))
	p.server.EnableHTTP2 = true
	p.server.Config.ErrorLog = Quiet
	p.server.StartTLS()
	p.Config = &rest.Config{Host: p.server.URL, TLSClientConfig: rest.TLSClientConfig{CAData: CertificateOf(p.server)}}
	return p, nil
}

// Quiet is the log of a server whose clients are meant to break off.
var Quiet = log.New(io.Discard, "", 0)

// CertificateOf returns the PEM with which a client trusts the server.
func CertificateOf(server *httptest.Server) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
}

// Close stops the proxy. Connections to its address are then refused.
func (p *Proxy) Close() {
	_ = p.server.Config.Close() // Close alone would wait for watches to end
	p.server.Close()
}

// DropWatches breaks every open watch.
func (p *Proxy) DropWatches() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, drop := range p.watches {
		drop()
	}
}

func (p *Proxy) serve(call *Call) {
	call.classify()
	if call.Verb == "watch" {
		ctx, drop := context.WithCancel(call.Request.Context())
		call.Request = call.Request.WithContext(ctx)
		p.mu.Lock()
		p.watches[call] = drop
		p.mu.Unlock()
		defer func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			delete(p.watches, call)
		}()
	}
	p.hook(call)
	if !call.answered {
		call.forwardTo(call.reply)
	}
}

func (c *Call) classify() {
	parts := strings.Split(strings.Trim(c.Request.URL.Path, "/"), "/")
	prefix := map[string]int{"api": 2, "apis": 3}[parts[0]]
	if prefix == 0 || len(parts) <= prefix {
		c.Verb, c.Name = "discover", c.Request.URL.Path
		return
	}
	if parts = parts[prefix:]; parts[0] == "namespaces" && len(parts) > 2 {
		parts = parts[2:]
	}
	c.Resource, c.Name = parts[0], strings.Join(parts[1:], "/")
	c.Verb = map[string]string{"GET": "get", "POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}[c.Request.Method]
	if c.Request.URL.Query().Get("watch") == "true" {
		c.Verb = "watch"
	} else if c.Verb == "get" && c.Name == "" {
		c.Verb = "list"
	}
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
	(&httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) {
			request.SetURL(c.proxy.target)
			request.Out.Header.Del("Accept-Encoding") // so that hooks see plain bodies
		},
		Transport: transport, FlushInterval: -1, ErrorLog: Quiet,
		ModifyResponse: func(response *http.Response) error {
			if c.Rewrite != nil {
				c.Rewrite(response)
			}
			return nil
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}).ServeHTTP(reply, c.Request)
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

// Fail answers with an API error. A 429 asks for a second's rest.
func (c *Call) Fail(code int) {
	status := apierrors.NewGenericServerResponse(code, c.Verb, schema.GroupResource{}, "", "injected", 0, false).ErrStatus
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
		response.Body = &delayed{ReadCloser: response.Body, until: until, gone: c.Request.Context()}
	}
}

type delayed struct {
	io.ReadCloser
	until <-chan struct{}
	gone  context.Context
}

func (d *delayed) Read(into []byte) (int, error) {
	select {
	case <-d.until:
		return d.ReadCloser.Read(into)
	case <-d.gone.Done():
		return 0, d.gone.Err()
	}
}
