package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// foundProblems is the exit code of a check that has found some.
const foundProblems = 4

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

// showProblems is show for a command that ends with a check. The examples have problems that only a person can mend.
func (s *story) showProblems(ctx context.Context, cluster *sandbox.Cluster, arguments ...string) error {
	err := s.show(ctx, cluster, arguments...)
	var exit *exec.ExitError
	if errors.As(err, &exit) && exit.ExitCode() == foundProblems {
		return nil
	}
	return err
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
