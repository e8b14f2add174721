package fake

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/watch"
)

type event struct {
	Type   watch.EventType `json:"type"`
	Object Object          `json:"object"`
}

// record gives a change the next revision, which is its place in the log.
func (s *Server) record(change watch.EventType, o Object) Object {
	o.ResourceVersion = strconv.Itoa(len(s.log) + 1)
	s.log = append(s.log, event{change, o})
	close(s.changed)
	s.changed = make(chan struct{})
	return o
}

// Mute makes the open watches go silent without ever ending, as they do behind some proxies.
// Watches that start later work.
func (s *Server) Mute() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.muteCount++
}

// Snapshot returns the function that takes the server back to this moment,
// revisions included. Open watches hear nothing of that.
func (s *Server) Snapshot() (restore func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	objects := maps.Clone(s.objects)
	log := slices.Clone(s.log)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.objects = maps.Clone(objects)
		s.log = slices.Clone(log)
	}
}

// stream is the body of a watch that the server has accepted.
func (s *Server) stream(r *http.Request) io.ReadCloser {
	query := r.URL.Query()
	request, _ := parse(r)
	next, _ := strconv.Atoi(query.Get("resourceVersion"))
	seconds, _ := strconv.Atoi(query.Get("timeoutSeconds"))
	timeout := time.After(time.Duration(seconds) * time.Second)
	s.mu.Lock()
	muteCount := s.muteCount
	s.mu.Unlock()

	body, events := io.Pipe()
	context.AfterFunc(r.Context(), func() { events.CloseWithError(context.Canceled) })
	go func() {
		timedOut := false
		for r.Context().Err() == nil {
			s.mu.Lock()
			unsent := s.log[min(next, len(s.log)):]
			changed := s.changed
			muted := s.muteCount != muteCount
			s.mu.Unlock()
			if muted {
				return
			}
			for _, e := range unsent {
				next++
				if request.selects(e.Object) {
					_ = json.NewEncoder(events).Encode(e) // The client may be gone.
				}
			}
			if timedOut {
				events.Close()
				return
			}
			select {
			case <-changed:
			case <-timeout:
				timedOut = true // The loop runs once more, to send the last events.
			case <-r.Context().Done():
			}
		}
	}()
	return body
}
