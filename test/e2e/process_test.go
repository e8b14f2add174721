package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// process is a run of mcgc.
type process struct {
	w              *world
	command        *exec.Cmd
	stdout, stderr Output
	ended          chan struct{}
	// metricsURL and probeURL are set for a controller.
	metricsURL, probeURL string
}

func roleOf(cluster *Cluster) string {
	if cluster == leader {
		return "--role=leader"
	}
	return "--role=member"
}

func (w *world) prepare(cluster *Cluster, arguments ...string) *process {
	p := &process{w: w, command: exec.Command(binary, arguments...), ended: make(chan struct{})}
	p.command.Env = append([]string{
		"KUBECONFIG=" + w.kubeconfigs[cluster],
		"HOME=" + w.t.TempDir(),
		"GORACE=atexit_sleep_ms=0",
	}, w.env...)
	p.command.Stdout = &p.stdout
	p.command.Stderr = &p.stderr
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
func (w *world) once(code int, cluster *Cluster, flags ...string) *Report {
	w.t.Helper()
	return w.run(code, cluster, onceFlags(cluster, flags...)...).report()
}

// controller starts mcgc as a controller, with no grace unless the flags give one.
func (w *world) controller(cluster *Cluster, flags ...string) *process {
	metrics := w.freeAddress()
	probes := w.freeAddress()
	defaults := []string{
		roleOf(cluster),
		"--grace=0s",
		"--metrics-bind-address=" + metrics,
		"--health-probe-bind-address=" + probes,
	}
	p := w.prepare(cluster, append(defaults, flags...)...)
	p.metricsURL = "http://" + metrics + "/metrics"
	p.probeURL = "http://" + probes
	return p.start()
}

func (w *world) freeAddress() string {
	address, err := FreeAddress()
	require.NoError(w.t, err)
	return address
}

func (p *process) metric(name string, parts ...string) float64 {
	return Metric(p.metricsURL, name, parts...)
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

func (p *process) report() *Report {
	p.w.t.Helper()
	var r Report
	require.NoError(p.w.t, json.Unmarshal([]byte(p.stdout.String()), &r))
	return &r
}
