package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// fault breaks one request. If lasting is set, it also breaks every later request like that one.
type fault struct {
	name    string
	lasting bool
	// fits picks the verbs that the fault can happen to; nil means all.
	fits   func(verb string) bool
	inject func(*Call, *process)
	flags  []string
}

func answer(code int) func(*Call, *process) { return func(call *Call, _ *process) { call.Fail(code) } }
func isList(verb string) bool               { return verb == "list" }
func isNotWatch(verb string) bool           { return verb != "watch" }

var faults = []fault{
	{name: "killed before", inject: func(call *Call, p *process) {
		p.kill()
		call.Fail(http.StatusInternalServerError)
	}},
	{name: "killed after", fits: isNotWatch, inject: func(call *Call, p *process) {
		call.Absorb()
		p.kill()
	}},
	{name: "500", lasting: true, inject: answer(http.StatusInternalServerError)},
	{name: "429", inject: answer(http.StatusTooManyRequests)},
	{name: "403", lasting: true, inject: answer(http.StatusForbidden)},
	{name: "404", lasting: true, fits: isList, inject: answer(http.StatusNotFound)},
	{name: "410 after one page", lasting: true, fits: isList, inject: func(call *Call, _ *process) {
		call.SetQuery("limit", "1")
		if call.Request.URL.Query().Has("continue") {
			call.Fail(http.StatusGone)
		}
	}},
	{name: "reply cut short", lasting: true, inject: func(call *Call, _ *process) {
		if call.Verb == "watch" {
			call.Answer(http.StatusOK, "application/json", []byte(`{"type":"ADDED","obj`))
			return
		}
		reply := call.Absorb()
		call.Answer(reply.Code, reply.Header().Get("Content-Type"), reply.Body.Bytes()[:reply.Body.Len()/2])
	}},
	{name: "hang", flags: []string{"--timeout=2s"}, inject: func(call *Call, _ *process) { call.Hang() }},
}

// TestFaults records the requests of a clean run, and then runs again for each
// fault and each move at each of those requests.
func TestFaults(t *testing.T) {
	t.Logf("-seed=%d -full=%t", *seed, *full)
	for _, s := range scenarios() {
		t.Run(s.name, func(t *testing.T) {
			if s.withAntrea {
				(&world{t: t}).antrea()
			}
			var points []faultPoint
			var cleanEnd []string
			require.True(t, t.Run("clean", func(t *testing.T) {
				w, _ := s.setUp(t)
				w.forgetRequests()
				assert.Equal(t, s.ends, s.prepare(w).start().wait())
				points = w.faultPoints()
				cleanEnd = s.endState(w)
				w.checkClean()
			}))

			each := func(name string, fits func(verb string) bool, run func(*testing.T, faultPoint)) {
				isUnfit := func(at faultPoint) bool { return fits != nil && !fits(at.verb) }
				for _, at := range sample(slices.DeleteFunc(slices.Clone(points), isUnfit), s.name+name) {
					t.Run(fmt.Sprint(name, " at ", at), func(t *testing.T) { run(t, at) })
				}
			}
			for _, f := range faults {
				each(f.name, f.fits, func(t *testing.T, at faultPoint) { s.runFault(t, f, at, cleanEnd) })
			}
			for _, m := range s.moves {
				each(m.name, nil, func(t *testing.T, at faultPoint) { s.runMove(t, m, at) })
			}
		})
	}
}

// prepare makes a run whose writes come one at a time.
func (s scenario) prepare(w *world, flags ...string) *process {
	if s.command != nil {
		return w.prepare(s.cluster, slices.Concat(s.command, w.operands, flags, []string{"-o=json"})...)
	}
	flags = slices.Concat(s.flags, flags, []string{"--concurrency=1"})
	return w.prepare(s.cluster, onceFlags(s.cluster, flags...)...)
}

func (s scenario) runFault(t *testing.T, f fault, at faultPoint, cleanEnd []string) {
	w, exports := s.setUp(t)
	var faulted sync.Map
	p := s.prepare(w, f.flags...)
	code := p.from(at, func(call *Call, first bool) {
		if first {
			faulted.Store(call.String(), true)
		}
		_, isRepeat := faulted.Load(call.String())
		if first || (isRepeat && f.lasting) {
			f.inject(call, p)
		}
	})
	w.checkLive()
	w.checkNoneLost(exports)
	w.checkSaved()
	reportedNoFailure := code == 0 || code == s.ends
	if reportedNoFailure && !s.excused(f, p) {
		assert.Equal(t, cleanEnd, s.endState(w), "it reported no failure, with work left")
	}

	s.settle(w)
	assert.Equal(t, s.ends, s.prepare(w).start().wait())
	assert.Equal(t, cleanEnd, s.endState(w))
}

// excused reports whether writes were left undone because a read was forbidden, and the report says so.
// mcgc reports that fault as a note, and every other fault as a failure.
func (s scenario) excused(f fault, p *process) bool {
	if f.name == "403" && slices.Contains(s.command, "repair") {
		return p.wait() == 4 // the check at its end fails for what is left
	}
	if f.name == "403" && s.name == "healing" {
		return true // a run that may not read the history cannot know that there is something to heal
	}
	mayLeaveWork := slices.Contains(s.flags, "--repair") || s.name == "policy counter"
	if f.name != "403" || !mayLeaveWork {
		return false
	}
	return slices.ContainsFunc(p.report().Notes, func(note string) bool {
		return strings.Contains(note, "injected; grant")
	})
}

// watchLag is the time that a watch is given to deliver an event.
const watchLag = 500 * time.Millisecond

func (s scenario) runMove(t *testing.T, m move, at faultPoint) {
	w, exports := s.setUp(t)
	// Promise 4 allows one request to race with the move: the first delete after it, unless the source
	// was listed in between. That request is the window. It is held until the watch has caught up.
	var mu sync.Mutex
	var window *Call
	var listed []string
	p := s.prepare(w)
	code := p.from(at, func(call *Call, first bool) {
		mu.Lock()
		defer mu.Unlock()
		if first {
			m.do(w)
		}
		isDelete := call.Verb == "delete" && call.Resource != "configmaps"
		switch {
		case window != nil:
			// The one request that may race with the move has been seen already.
		case call.Verb == "list":
			listed = append(listed, call.Resource)
		case isDelete, m.check != nil && changes(call):
			window = call
			time.Sleep(watchLag)
		}
	})

	mu.Lock()
	defer mu.Unlock()
	if m.check != nil {
		m.check(w, listed)
	}
	_, deleted := w.standing(true)
	for _, object := range deleted {
		hitsWindow := m.sources != nil && window != nil && addresses(window, object)
		if !hitsWindow || slices.Contains(listed, m.sources(object)) {
			continue
		}
		isReported := slices.ContainsFunc(p.report().Findings, func(f Finding) bool {
			return f.Object() == Name(object) && f.Outcome == "failed" && f.Reason == "SourceReturned"
		})
		assert.True(t, isReported, "a hit of the window on %s went unreported", Name(object))
		assert.Equal(t, 1, code)
		t.Logf("window hit: %s", Name(object))
		w.expect(false, object)
	}
	w.checkLive()
	w.checkNoneLost(exports)

	next := s.prepare(w).start()
	nextCode := next.wait()
	want := s.ends
	if m.stopsRepairs && next.report().Summary["missing"]+next.report().Summary["outdated"] > 0 {
		want = 1
	}
	assert.Equal(t, want, nextCode)
	w.checkClean()
	w.checkNoneLost(exports)
	if m.returns != nil && m.returns(w) {
		assert.Equal(t, Names(exports), Names(w.eastsExports()))
		assert.Empty(t, w.shards())
	}
}

// addresses reports whether the call is about the object.
func addresses(call *Call, object Object) bool {
	mapping, err := call.Cluster.RESTMapper().RESTMapping(object.GroupVersionKind().GroupKind())
	return err == nil && call.Resource == mapping.Resource.Resource && call.Name == object.GetName()
}

// checkNoneLost checks that each export exists or is parked.
func (w *world) checkNoneLost(exports []Object) {
	w.t.Helper()
	safe := w.parked()
	for _, export := range w.eastsExports() {
		if !Terminating(export) {
			safe = append(safe, export.GetName())
		}
	}
	for _, export := range exports {
		assert.Contains(w.t, safe, export.GetName(), "it neither exists nor is parked")
	}
}

// settle waits for Antrea to finish what it has begun.
func (s scenario) settle(w *world) {
	w.await("Antrea to finish", func() bool {
		if !s.withAntrea {
			return true
		}
		objects := slices.Concat(w.all(leader, Announces), w.all(leader, Exports))
		return !slices.ContainsFunc(objects, Terminating)
	})
}

// endState names all that is in the clusters, and all that is parked.
func (s scenario) endState(w *world) []string {
	s.settle(w)
	state := w.parked()
	if s.content != nil {
		state = append(state, s.content(w)...)
	}
	for _, kind := range Kinds {
		if slices.Contains([]string{"Event", "ConfigMap", "Lease"}, kind.Kind) {
			continue
		}
		objects, err := homeOf(kind).All(ctx, kind)
		if !meta.IsNoMatchError(err) {
			w.ok(err)
		}
		for _, object := range objects {
			state = append(state, fmt.Sprint(Name(object), " terminating=", Terminating(object)))
		}
	}
	slices.Sort(state)
	return state
}
