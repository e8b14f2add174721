package sandbox

import (
	"context"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"

	"k8s.io/client-go/rest"
)

// Proxy stands between mcgc and an API server, and lets a test see and break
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

// NewProxy starts a proxy on loopback that calls the hook for each request.
func (c *Cluster) NewProxy(hook func(*Call)) (p *Proxy, err error) {
	p = &Proxy{hook: hook, watches: map[*Call]context.CancelFunc{}}
	p.target, err = url.Parse(c.Config.Host)
	if err != nil {
		return nil, err
	}
	p.operator, err = rest.TransportFor(c.Operator)
	if err != nil {
		return nil, err
	}
	p.anonymous, err = rest.TransportFor(rest.AnonymousClientConfig(c.Config))
	if err != nil {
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
