package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// process is a run of mcgc.
type process struct {
	w              *world
	command        *exec.Cmd
	stdout, stderr output
	ended          chan struct{}
	// metricsURL and probeURL are set for a controller.
	metricsURL, probeURL string
}

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(more []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(more)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func roleOf(cluster *Cluster) string {
	if cluster == leader {
		return "--role=leader"
	}
	return "--role=member"
}

func (w *world) prepare(cluster *Cluster, arguments ...string) *process {
	p := &process{w: w, command: exec.Command(binary, arguments...), ended: make(chan struct{})}
	p.command.Env = []string{"KUBECONFIG=" + w.kubeconfigs[cluster], "HOME=" + w.t.TempDir(), "GORACE=atexit_sleep_ms=0"}
	p.command.Stdout, p.command.Stderr = &p.stdout, &p.stderr
	return p
}

func (p *process) start() *process {
	t := p.w.t
	require.NoError(t, p.command.Start())
	go func() {
		_ = p.command.Wait() // the exit code is in ProcessState
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.kill()
		for _, never := range []string{"DATA RACE", "goroutine ", eastToken} {
			assert.NotContains(t, p.stdout.String()+p.stderr.String(), never)
		}
		if t.Failed() {
			t.Logf("mcgc %s\n%.6000s\n%.6000s", strings.Join(p.command.Args[1:], " "), &p.stdout, &p.stderr)
		}
	})
	return p
}

func (p *process) wait() int {
	<-p.ended
	return p.command.ProcessState.ExitCode()
}

func (p *process) kill() {
	_ = p.command.Process.Signal(os.Kill) // it may have ended
	<-p.ended
}

// stop checks that SIGTERM ends the process cleanly.
func (p *process) stop() {
	p.w.t.Helper()
	p.w.ok(p.command.Process.Signal(syscall.SIGTERM))
	assert.Zero(p.w.t, p.wait())
}

// run runs mcgc to its end, and checks the exit code.
func (w *world) run(code int, cluster *Cluster, arguments ...string) *process {
	w.t.Helper()
	p := w.prepare(cluster, arguments...).start()
	assert.Equal(w.t, code, p.wait(), "exit code")
	return p
}

func onceFlags(cluster *Cluster, flags ...string) []string {
	return append([]string{roleOf(cluster), "--once", "--grace=0s", "-o=json"}, flags...)
}

// once sweeps in the cluster's role, with no grace unless the flags give one.
func (w *world) once(code int, cluster *Cluster, flags ...string) *report {
	w.t.Helper()
	return w.run(code, cluster, onceFlags(cluster, flags...)...).report()
}

// controller starts mcgc as a controller, with no grace unless the flags give one.
func (w *world) controller(cluster *Cluster, flags ...string) *process {
	metrics, probes := w.freeAddress(), w.freeAddress()
	p := w.prepare(cluster, append([]string{roleOf(cluster), "--grace=0s", "--metrics-bind-address=" + metrics, "--health-probe-bind-address=" + probes}, flags...)...)
	p.metricsURL, p.probeURL = "http://"+metrics+"/metrics", "http://"+probes
	return p.start()
}

func (w *world) freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(w.t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// fetch returns a page, or "" if it is not served.
func fetch(url string) string {
	reply, err := http.Get(url)
	if err != nil {
		return ""
	}
	defer reply.Body.Close()
	page, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode != http.StatusOK {
		return ""
	}
	return string(page)
}

// metric sums the series whose lines have all the parts, or is -1 if none has.
func (p *process) metric(name string, parts ...string) float64 {
	sum := -1.0
	for line := range strings.Lines(fetch(p.metricsURL)) {
		named := strings.HasPrefix(line, name+"{") || strings.HasPrefix(line, name+" ")
		if named && !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) }) {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64)
			p.w.ok(err)
			sum = max(sum, 0) + value
		}
	}
	return sum
}

func (p *process) awaitMetric(want float64, name string, parts ...string) {
	p.w.t.Helper()
	p.w.await(name+strings.Join(parts, " "), func() bool { return p.metric(name, parts...) == want })
}

func (p *process) awaitGoodSweep() {
	p.w.t.Helper()
	p.w.await("a good sweep", func() bool { return p.metric("mcgc_last_good_sweep_timestamp_seconds") > 0 })
}

func (p *process) awaitLog(text string) {
	p.w.t.Helper()
	p.w.await("the log to say "+text, func() bool { return strings.Contains(p.stderr.String(), text) })
}

// report has the released fields of a report, apart from mcgc's own types.
type report struct {
	Role     string
	DryRun   bool
	Clusters []struct{ Name, Server, Namespace, ClusterID string }
	Findings []finding
	Holds    []struct{ Name, Message, Command string }
	Errors   []struct {
		Rules   []string
		Message string
	}
	Notes          []string
	Summary        map[string]int
	MissingExports []string
	Members        []struct {
		ClusterID, State string
		Exports, Parked  int
	}
}

type finding struct{ Rule, Cluster, Kind, Namespace, Name, Outcome, Reason, Message string }

func (f finding) object() string {
	return f.Kind + " " + strings.TrimPrefix(f.Namespace+"/"+f.Name, "/")
}

func (p *process) report() *report {
	p.w.t.Helper()
	var r report
	require.NoError(p.w.t, json.Unmarshal([]byte(p.stdout.String()), &r))
	return &r
}

// with names the objects that have the outcome, sorted.
func (r *report) with(outcome string) []string {
	names := []string{}
	for _, f := range r.Findings {
		if f.Outcome == outcome {
			names = append(names, f.object())
		}
	}
	slices.Sort(names)
	return names
}

func (r *report) on(object Object) finding {
	for _, f := range r.Findings {
		if f.object() == Name(object) {
			return f
		}
	}
	return finding{}
}

// verdict is the object's outcome and reason.
func (r *report) verdict(object Object) string {
	return r.on(object).Outcome + " " + r.on(object).Reason
}

func (r *report) holds() []string {
	var names []string
	for _, hold := range r.Holds {
		names = append(names, hold.Name)
	}
	return names
}
