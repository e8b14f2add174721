package clusterset

import (
	"context"
	"io"
	"net"
	"sync"
	"sync/atomic"
)

// relay passes TCP connections on to a target, while it is open.
type relay struct {
	listener net.Listener
	target   string

	// full makes it hang up on new connections, and keep those that it has.
	full atomic.Bool

	mu   sync.Mutex
	open context.Context
	shut context.CancelFunc
}

func startRelay(target string) (*relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &relay{listener: listener, target: target, shut: func() {}}
	r.setOpen(true)
	go func() {
		for {
			caller, err := listener.Accept()
			if err != nil {
				return
			}
			go r.pass(caller)
		}
	}()
	return r, nil
}

func (r *relay) address() string { return r.listener.Addr().String() }

// setOpen ends the connections so far.
func (r *relay) setOpen(open bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.shut()
	if open {
		r.open, r.shut = context.WithCancel(context.Background())
	}
}

func (r *relay) close() {
	_ = r.listener.Close()
	r.setOpen(false)
}

func (r *relay) pass(caller net.Conn) {
	defer caller.Close()
	if r.full.Load() {
		return
	}
	r.mu.Lock()
	ctx, hangUp := context.WithCancel(r.open)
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
