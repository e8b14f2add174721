// Package fake runs mcgc's core against clusters in memory, so that its tests
// need no socket and can use the clock of testing/synctest. It does no more than
// those tests need: lists have one page, and nothing is validated.
package fake

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Epoch is a new server's time. It is years from the local clock, so whatever
// takes one for the other fails.
var Epoch = time.Date(2040, time.March, 1, 12, 0, 0, 0, time.UTC)

// Server is one cluster.
type Server struct {
	*kube.Cluster
	// Before, if set, sees each request first. It may change objects, or refuse the request.
	Before func(Request) *apierrors.StatusError
	// Mutate, if set, changes what a create or a patch stores, as an admission webhook does.
	Mutate func(Object) Object
	// Unserved has the kinds that discovery does not list.
	Unserved []string
	// Kubernetes is the release that the server claims to run. Empty is a current one.
	Kubernetes string
	// PolicySchema is the OpenAPI schema of a policy's spec. Empty keeps every field.
	PolicySchema string

	name    string
	started time.Time
	// dateOffset is the time.Duration by which the Date header is ahead.
	dateOffset atomic.Int64

	mu sync.Mutex
	// log has every change so far. A resource version is a position in it.
	log []event
	// changed is closed and replaced at each change, to wake the watches.
	changed   chan struct{}
	muteCount int
	// storeCount makes UIDs and ClusterIPs unique.
	storeCount int
	objects    map[string]Object
	requests   []Request
	deleted    map[string]bool
}

// NewServer returns a cluster that has the given objects.
func NewServer(t testing.TB, name string, objects ...Object) *Server {
	s := newServer(name, objects)
	s.Cluster = Connect(t, name, s)
	return s
}

func newServer(name string, objects []Object) *Server {
	s := &Server{
		name:    name,
		started: time.Now(),
		log:     make([]event, 1),
		changed: make(chan struct{}),
		objects: map[string]Object{},
		deleted: map[string]bool{},
	}
	s.Put(objects...)
	return s
}

// Time is the server's clock.
func (s *Server) Time() time.Time { return Epoch.Add(time.Since(s.started)) }

// SetAhead makes the Date header wrong, as behind a proxy with a clock of its own.
func (s *Server) SetAhead(by time.Duration) { s.dateOffset.Store(int64(by)) }

// Put creates or updates objects, as someone other than mcgc.
func (s *Server) Put(objects ...Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range objects {
		s.store(o)
	}
}

// Remove takes objects away, as someone other than mcgc.
func (s *Server) Remove(objects ...Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range objects {
		s.drop(o)
	}
}

// Current returns what has the object's name, or the zero value.
func (s *Server) Current(o Object) Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.objects[o.ID()]
}

// Objects returns the objects of a kind, by name.
func (s *Server) Objects(kind string) []Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.list(Request{Kind: kind})
}

// Deleted returns the IDs of all that requests have removed or made terminating, the history's shards aside.
func (s *Server) Deleted() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.deleted))
}

// Requests returns "verb Kind" for each request so far that has one of the verbs. It leaves out the RecordWrites.
func (s *Server) Requests(verbs ...string) []string {
	return s.requestsWhere(func(r Request) bool { return slices.Contains(verbs, r.Verb) && !r.WritesRecord })
}

// RecordWrites returns those to the history, a member's memory and its counter.
func (s *Server) RecordWrites() []string {
	return s.requestsWhere(func(r Request) bool { return r.WritesRecord })
}

func (s *Server) requestsWhere(test func(Request) bool) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var lines []string
	for _, request := range s.requests {
		if test(request) {
			lines = append(lines, request.Verb+" "+request.Kind)
		}
	}
	return lines
}

// Writes returns the requests so far that would change something.
func (s *Server) Writes() []string { return s.Requests("create", "delete", "patch") }

// Intercept sets Before while requests may be under way.
func (s *Server) Intercept(before func(Request) *apierrors.StatusError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Before = before
}

// Refuse answers every request with that verb and kind by the error.
func (s *Server) Refuse(verb, kind string, refusal *apierrors.StatusError) {
	s.Intercept(func(request Request) *apierrors.StatusError {
		if request.Verb == verb && request.Kind == kind {
			return refusal
		}
		return nil
	})
}
