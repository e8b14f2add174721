package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// The exit codes that the story expects.
const (
	passes       = 0
	cannotRead   = 1
	findsProblem = 4
)

func (s *story) command(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, s.binary, strings.Fields(line)...)
	command.Env = append(os.Environ(), "KUBECONFIG="+s.kubeconfig)
	return command
}

// show runs a command for the viewer. It fails on any other exit code.
func (s *story) show(ctx context.Context, code int, line string) error {
	fmt.Printf("\n$ mcgc %s\n", line)
	command := s.command(ctx, line)
	command.Stdout = os.Stdout
	command.Stderr = os.Stdout
	err := command.Run()
	if command.ProcessState.ExitCode() != code {
		return fmt.Errorf("mcgc %s was to exit %d: %v", line, code, err) //nolint:errorlint // it is nil after exit 0
	}
	return nil
}

// awaitHealth shows nothing unless it fails.
func (s *story) awaitHealth(ctx context.Context) error {
	output, err := s.command(ctx, "check --all-contexts --wait=3m --recheck=1s").CombinedOutput()
	if err != nil {
		return fmt.Errorf("the ClusterSet is not healthy: %w\n%s", err, output)
	}
	return nil
}

func (s *story) startLeaderRole(ctx context.Context) error {
	controller := s.command(ctx, "--role=leader --context=hub --metrics-bind-address=0 --health-probe-bind-address=0")
	if err := controller.Start(); err != nil {
		return err
	}
	s.stops = append(s.stops, func() {
		_ = controller.Process.Signal(syscall.SIGTERM) // an interrupt may have ended it
		_ = controller.Wait()
	})
	return nil
}
