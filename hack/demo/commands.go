package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func (s *story) command(ctx context.Context, cluster *sandbox.Cluster, arguments ...string) *exec.Cmd {
	fmt.Printf("\n$ mcgc %s\n", strings.Join(arguments, " "))
	command := exec.CommandContext(ctx, s.binary, arguments...)
	command.Env = append(os.Environ(), "KUBECONFIG="+cluster.Kubeconfig)
	return command
}

// show prints a command's report, and its log only if it fails.
func (s *story) show(ctx context.Context, cluster *sandbox.Cluster, arguments ...string) error {
	var log bytes.Buffer
	command := s.command(ctx, cluster, arguments...)
	command.Stdout = os.Stdout
	command.Stderr = &log
	if err := command.Run(); err != nil {
		return fmt.Errorf("%w\n%s", err, &log)
	}
	return nil
}

// startController starts a controller on the leader.
func (s *story) startController(ctx context.Context, arguments ...string) (stop func(), err error) {
	controller := s.command(ctx, s.leader, arguments...)
	controller.Args = append(controller.Args, "--metrics-bind-address=0", "--health-probe-bind-address=0")
	stop = func() {
		_ = controller.Process.Signal(syscall.SIGTERM)
		_ = controller.Wait()
	}
	return stop, controller.Start()
}
