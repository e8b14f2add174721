// Package cli is mcgc's flags and help. Package command has what each command does.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"k8s.io/klog/v2"

	"github.com/multicluster-gc/mcgc/internal/command"
	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/heap"
)

// Main runs the program, and returns its exit code.
func Main() int {
	defer klog.Flush()
	heap.Use(heap.ForPod)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal kills the process
	// A reader that has seen enough, such as head, must not kill a sweep half-way.
	// Ignoring the signal would pass that on to credential plugins.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	chosen, err := NewRoot(programName(os.Args[0])).ExecuteContextC(ctx)
	isCobras := err != nil && !errors.As(err, new(command.ExitCode)) // see definition.runs
	if isCobras {
		err = config.UsageError(err.Error())
	}
	code := command.Exit(err)
	if code == command.ExitUsage {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", chosen.CommandPath())
	}
	return int(code)
}

// programName is how the user types the command.
func programName(executable string) string {
	if strings.HasPrefix(filepath.Base(executable), "kubectl-") {
		return "kubectl mcgc"
	}
	return "mcgc"
}
