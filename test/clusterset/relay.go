package clusterset

import (
	"context"
	"io"
	"net"
	"sync"
	"sync/atomic"
)

// relay forwards TCP connections to a target, so that a test can cut them.
type relay struct {
	listener net.Listener
	target   string

	// refusesNew makes the relay close new connections, and keep those that it has.
	refusesNew atomic.Bool

	mu sync.Mutex
	// connections is the parent context of every connection. It is canceled while the relay is cut.
	connections      context.Context
	closeConnections context.CancelFunc
}

// startRelay listens on the target's own address, so that the target's certificate is valid for it too.
func startRelay(target string) (*relay, error) {
	host, _, err := net.SplitHostPort(target)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		return nil, err
	}
	r := &relay{listener: listener, target: target, closeConnections: func() {}}
	r.setOpen(true)
	go func() {
		for {
			caller, err := listener.Accept()
			if err != nil {
				return
			}
			go r.forward(caller)
		}
	}()
	return r, nil
}

func (r *relay) address() string { return r.listener.Addr().String() }

// setOpen closes all current connections, and sets whether later ones are forwarded.
func (r *relay) setOpen(open bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closeConnections()
	if open {
		r.connections, r.closeConnections = context.WithCancel(context.Background())
	}
}

func (r *relay) close() {
	_ = r.listener.Close()
	r.setOpen(false)
}

func (r *relay) forward(caller net.Conn) {
	defer caller.Close()
	if r.refusesNew.Load() {
		return
	}
	r.mu.Lock()
	ctx, hangUp := context.WithCancel(r.connections)
	r.mu.Unlock()
	defer hangUp()
	target, err := new(net.Dialer).DialContext(ctx, "tcp", r.target)
	if err != nil {
		return
	}
	defer target.Close()
	for to, from := range map[net.Conn]net.Conn{caller: target, target: caller} {
		go func() {
			_, _ = io.Copy(to, from) // either side may break off
			hangUp()
		}()
	}
	<-ctx.Done()
}
