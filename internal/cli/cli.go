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

	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/multicluster-gc/mcgc/internal/command"
	"github.com/multicluster-gc/mcgc/internal/command/config"
)

// Main runs the program, and returns its exit code.
func Main() int {
	defer klog.Flush()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal kills the process
	// A reader that has seen enough, such as head, must not kill a sweep half-way.
	// Ignoring the signal would pass that on to credential plugins.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	chosen, err := NewRoot(programName(os.Args[0])).ExecuteContextC(ctx)
	// A command that has run returns an ExitCode. Any other error is about its flags or its arguments.
	if err != nil && !errors.As(err, new(command.ExitCode)) {
		err = config.UsageError(err.Error())
	}
	code := command.Exit(err)
	if code == command.ExitUsage {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", chosen.CommandPath())
	}
	return int(code)
}

// NewRoot returns the tree of commands. Program is how the user types mcgc.
func NewRoot(program string) *cobra.Command {
	root := newSweep().Command
	addGroup(root, "Find out what is wrong:",
		newCheck(),
		newExplain(),
		newStatus(),
		newHistory(),
	)
	addGroup(root, "Set it right:",
		newRepair(),
		newUndo(),
		newRecoverPolicies(),
	)
	addGroup(root, "Take a member out, or bring it back:",
		newDrain(),
		newUndrain(),
		newEvict(),
	)
	root.AddCommand(newVersion())
	setUpHelp(root, program)
	return root
}

// addGroup lists commands under a title in the help. The short text of each ends with an example.
func addGroup(root *cobra.Command, title string, commands ...*definition) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, each := range commands {
		each.GroupID = title
		root.AddCommand(each.Command)
	}
}

// programName is how the user types the command.
func programName(executable string) string {
	if strings.HasPrefix(filepath.Base(executable), "kubectl-") {
		return "kubectl mcgc"
	}
	return "mcgc"
}
