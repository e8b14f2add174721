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

// Mute has the watches that are open say nothing more, and never end, as
// behind some proxies. Later ones work.
func (s *Server) Mute() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mutings++
}

// Snapshot returns the function that takes the server back to this moment,
// revisions included. Open watches hear nothing of that.
func (s *Server) Snapshot() (restore func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	objects, log := maps.Clone(s.objects), slices.Clone(s.log)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.objects, s.log = maps.Clone(objects), slices.Clone(log)
	}
}

// stream is the body of a watch that the server has accepted.
func (s *Server) stream(r *http.Request) io.ReadCloser {
	query := r.URL.Query()
	request, _ := parse(r)
	next, _ := strconv.Atoi(query.Get("resourceVersion"))
	seconds, _ := strconv.Atoi(query.Get("timeoutSeconds"))
	term := time.After(time.Duration(seconds) * time.Second)
	s.mu.Lock()
	mutings := s.mutings
	s.mu.Unlock()

	body, events := io.Pipe()
	context.AfterFunc(r.Context(), func() { events.CloseWithError(context.Canceled) })
	go func() {
		for over := false; r.Context().Err() == nil; {
			s.mu.Lock()
			news, changed, muted := s.log[min(next, len(s.log)):], s.changed, s.mutings != mutings
			s.mu.Unlock()
			if muted {
				return
			}
			for _, e := range news {
				if next++; request.selects(e.Object) {
					_ = json.NewEncoder(events).Encode(e) // the client may be gone
				}
			}
			if over {
				events.Close()
				return
			}
			select {
			case <-changed:
			case <-term:
				over = true
			case <-r.Context().Done():
			}
		}
	}()
	return body
}
