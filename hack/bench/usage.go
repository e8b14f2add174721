package main

import (
	"os/exec"
	"time"

	"github.com/prometheus/procfs"
)

const bytesPerMiB = 1 << 20

// usage is what a process has used since it started.
type usage struct {
	cpuSeconds float64
	peakMiB    float64
}

func (c *controller) usage() (usage, error) {
	stat, err := c.process.Stat()
	if err != nil {
		return usage{}, err
	}
	status, err := c.process.NewStatus()
	if err != nil {
		return usage{}, err
	}
	return usage{cpuSeconds: stat.CPUTime(), peakMiB: float64(status.VmHWM) / bytesPerMiB}, nil
}

// waitUntilIdle waits until two seconds have passed in which mcgc used nearly no CPU.
func (c *controller) waitUntilIdle() error {
	const idleCPUSeconds = 0.02
	previous := -1.0 // The first sample has nothing to be compared with, so it must not count as idle.
	for {
		time.Sleep(2 * time.Second)
		used, err := c.usage()
		if err != nil {
			return err
		}
		if used.cpuSeconds-previous < idleCPUSeconds {
			return nil
		}
		previous = used.cpuSeconds
	}
}

// measureIdle returns the percentage of a core that mcgc uses over the idle window, and its usage at the end.
func (c *controller) measureIdle() (percent float64, after usage, err error) {
	before, err := c.usage()
	if err != nil {
		return 0, usage{}, err
	}
	time.Sleep(*idleWindow)
	after, err = c.usage()
	percent = 100 * (after.cpuSeconds - before.cpuSeconds) / idleWindow.Seconds()
	return percent, after, err
}

// runMeasured runs a command to its end, and ignores its exit code. It samples the peak memory,
// because the peak that the kernel reports at exit is never less than the parent's.
func runMeasured(command *exec.Cmd) (usage, error) {
	if err := command.Start(); err != nil {
		return usage{}, err
	}
	// An error here is returned only after the command has exited, so that no process is left behind.
	process, procErr := procfs.NewProc(command.Process.Pid)
	exited := make(chan error, 1)
	go func() {
		exited <- command.Wait()
	}()
	var used usage
	samples := time.Tick(20 * time.Millisecond)
	for {
		select {
		case <-samples:
			status, _ := process.NewStatus() // The status is empty once the process has exited.
			used.peakMiB = max(used.peakMiB, float64(status.VmHWM)/bytesPerMiB)
		case <-exited:
			cpuTime := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
			used.cpuSeconds = cpuTime.Seconds()
			return used, procErr
		}
	}
}
