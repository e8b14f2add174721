package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// controller is a running mcgc.
type controller struct {
	command *exec.Cmd
	process procfs.Proc
	metrics string
	// writes has the time of each write, by what the log calls it.
	writes map[string]chan time.Time
}

func start(ctx context.Context, kubeconfig string, flags ...string) (*controller, error) {
	const room = 100_000
	metrics, err := sandbox.FreeAddress()
	if err != nil {
		return nil, err
	}
	c := &controller{
		command: exec.CommandContext(ctx, *binary, append(flags, "--kubeconfig="+kubeconfig, "--metrics-bind-address="+metrics, "--health-probe-bind-address=0")...),
		metrics: "http://" + metrics + "/metrics",
		writes:  map[string]chan time.Time{},
	}
	for _, write := range []string{"Deleted", "Restored", "Repaired", "Drained", "Undrained"} {
		c.writes[write] = make(chan time.Time, room)
	}
	log, err := c.command.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := c.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		for lines := bufio.NewScanner(log); lines.Scan(); {
			switch line := lines.Text(); {
			case c.writes[messageOf(line)] != nil:
				c.writes[messageOf(line)] <- time.Now()
			case !strings.HasPrefix(line, "I"):
				fmt.Fprintln(os.Stderr, line)
			}
		}
	}()
	c.process, err = procfs.NewProc(c.command.Process.Pid)
	return c, err
}

func messageOf(line string) string {
	_, rest, _ := strings.Cut(line, `"`)
	message, _, _ := strings.Cut(rest, `"`)
	return message
}

// nth waits for so many events, and returns the time of the last.
func nth(ctx context.Context, events <-chan time.Time, n int) (last time.Time, err error) {
	for range n {
		select {
		case last = <-events:
		case <-ctx.Done():
			return last, ctx.Err()
		case <-time.After(5 * time.Minute):
			return last, errors.New("mcgc has done nothing for five minutes")
		}
	}
	return last, nil
}

// requests is how many mcgc has sent so far.
func (c *controller) requests() int {
	return int(sandbox.Metric(c.metrics, "rest_client_requests_total"))
}

// usage is what a process has used so far.
type usage struct {
	cpuSeconds, peakMiB float64
}

func (c *controller) usage() (usage, error) {
	stat, statErr := c.process.Stat()
	status, statusErr := c.process.NewStatus()
	return usage{stat.CPUTime(), float64(status.VmHWM) / (1 << 20)}, errors.Join(statErr, statusErr)
}

// settle waits until two seconds have passed in which mcgc was nearly idle.
func (c *controller) settle() error {
	for before := -1.0; ; {
		time.Sleep(2 * time.Second)
		now, err := c.usage()
		if err != nil || now.cpuSeconds-before < 0.02 {
			return err
		}
		before = now.cpuSeconds
	}
}

// watchIdle returns the percentage of a core that mcgc uses over the idle window.
func (c *controller) watchIdle() (percent float64, after usage, err error) {
	before, beforeErr := c.usage()
	time.Sleep(*window)
	after, err = c.usage()
	return 100 * (after.cpuSeconds - before.cpuSeconds) / window.Seconds(), after, errors.Join(beforeErr, err)
}

func (c *controller) stop() {
	_ = c.command.Process.Signal(syscall.SIGTERM) // it may have ended
	_ = c.command.Wait()
}
