package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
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
	command    *exec.Cmd
	process    procfs.Proc
	metricsURL string
	// writes receives the time at which mcgc logs each write. The key is the log message.
	writes map[string]chan time.Time
}

func startController(ctx context.Context, kubeconfig string, flags ...string) (*controller, error) {
	// The buffer holds more writes than any part causes, so that mcgc never blocks on its log.
	const bufferSize = 100_000
	metricsAddress, err := sandbox.FreeAddress()
	if err != nil {
		return nil, err
	}
	flags = append(flags,
		"--kubeconfig="+kubeconfig,
		"--metrics-bind-address="+metricsAddress,
		"--health-probe-bind-address=0",
	)
	c := &controller{
		command:    exec.CommandContext(ctx, *binary, flags...),
		metricsURL: "http://" + metricsAddress + "/metrics",
		writes:     map[string]chan time.Time{},
	}
	for _, message := range []string{"Deleted", "Restored", "Repaired", "Drained", "Undrained"} {
		c.writes[message] = make(chan time.Time, bufferSize)
	}
	log, err := c.command.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := c.command.Start(); err != nil {
		return nil, err
	}
	go c.readLog(log)
	c.process, err = procfs.NewProc(c.command.Process.Pid)
	return c, err
}

// readLog records each write, and passes on the other lines unless they are at klog's info level.
func (c *controller) readLog(log io.Reader) {
	lines := bufio.NewScanner(log)
	for lines.Scan() {
		line := lines.Text()
		writes, isWrite := c.writes[messageOf(line)]
		switch {
		case isWrite:
			writes <- time.Now()
		case !strings.HasPrefix(line, "I"):
			fmt.Fprintln(os.Stderr, line)
		}
	}
}

// messageOf returns the message of a klog line, which is its first quoted string.
func messageOf(line string) string {
	_, afterQuote, _ := strings.Cut(line, `"`)
	message, _, _ := strings.Cut(afterQuote, `"`)
	return message
}

// writeTimes tells when a series of writes began and ended.
type writeTimes struct {
	first time.Time
	last  time.Time
}

// waitForWrites waits for the next n writes that mcgc logs with the message.
func (c *controller) waitForWrites(ctx context.Context, message string, n int) (writeTimes, error) {
	var times writeTimes
	for i := range n {
		select {
		case loggedAt := <-c.writes[message]:
			if i == 0 {
				times.first = loggedAt
			}
			times.last = loggedAt
		case <-ctx.Done():
			return times, ctx.Err()
		case <-time.After(5 * time.Minute):
			return times, errors.New("mcgc has done nothing for five minutes")
		}
	}
	return times, nil
}

// requests returns how many API requests mcgc has sent so far.
func (c *controller) requests() int {
	return int(sandbox.Metric(c.metricsURL, "rest_client_requests_total"))
}

func (c *controller) stop() {
	// Both calls may fail if mcgc has ended already, which does no harm.
	_ = c.command.Process.Signal(syscall.SIGTERM)
	_ = c.command.Wait()
}
