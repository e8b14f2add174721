// Package cli is mcgc's command line.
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

	"github.com/multicluster-gc/mcgc/internal/heap"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// exitCode is an error that has been reported already.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func (c exitCode) orNil() error {
	if c == 0 {
		return nil
	}
	return c
}

// The exit codes. Where several apply, the lowest wins.
const (
	exitFailed  exitCode = 1
	exitUsage   exitCode = 2
	exitHeld    exitCode = 3
	exitGarbage exitCode = 4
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

	command, err := newRoot(programName(os.Args[0])).ExecuteContextC(ctx)
	var code exitCode
	if err == nil || errors.As(err, &code) {
		return int(code)
	}
	// Whatever goes wrong once the flags are accepted comes as an exitCode.
	complain(err.Error())
	fmt.Fprintf(os.Stderr, "See '%s --help'.\n", command.CommandPath())
	return int(exitUsage)
}

func complain(message string) { fmt.Fprintln(os.Stderr, "error:", display.Text(message)) }

func failed(err error) exitCode {
	complain(err.Error())
	return exitFailed
}

// programName is how the user types the command.
func programName(executable string) string {
	if strings.HasPrefix(filepath.Base(executable), "kubectl-") {
		return "kubectl mcgc"
	}
	return "mcgc"
}

func newRoot(program string) *cobra.Command {
	s := &settings{program: program}
	root := &cobra.Command{
		Use:   "mcgc --role=leader|member [--once]",
		Short: "Keep an Antrea ClusterSet right",
		Long: `Keep an Antrea Multi-cluster ClusterSet right.

On the leader it takes the traffic off members that have fallen silent, evicts
them, and puts their exports back if they return. On a member it deletes what was
imported from, or exported to, the leader once its source is gone. On both it finds
or repairs what is missing or outdated. Without --once it runs as a controller.

Exit codes: 0 done; 1 something failed, is stuck or could not be judged;
2 wrong usage; 3 something is held; 4 there is garbage (with --exit-code).`,
		Example: examples(program, `
# Run on a member, and also set right what is missing or outdated
mcgc --role=member --repair

# See what a member would lose
mcgc --role=member --once --dry-run

# Run on the leader: drain after 30 seconds of silence, and evict after a day
mcgc --role=leader

# Clean a cluster that has left its ClusterSet
mcgc --role=member --once --force=NoClusterSet`),
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: program},
		Args:          noArguments,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := s.validateSweep(); err != nil {
				return err
			}
			if s.once {
				return s.runOnce(command.Context())
			}
			return s.runController(command.Context())
		},
	}
	s.bind(root, roleFlag, connectionFlags, routeFlags, judgingFlags, actingFlags, oneShotFlags, sweepFlags)
	addGroup(root, "Find out what is wrong:", newCheck(program), newExplain(program), newStatus(program))
	addGroup(root, "Set it right:", newRepair(program), newRecoverPolicies(program))
	addGroup(root, "Take a member out, or bring it back:", newDrain(program), newUndrain(program), newEvict(program))
	root.AddCommand(newVersion())
	return root
}

// addGroup lists commands under a title in the help. The short text of each ends with an example.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		command.Short = strings.Replace(command.Short, ": mcgc ", ": "+root.DisplayName()+" ", 1)
		root.AddCommand(command)
	}
}

func noArguments(command *cobra.Command, arguments []string) error {
	if len(arguments) == 0 {
		return nil
	}
	if command.Flags().Changed("force") {
		return fmt.Errorf("unexpected argument %q; to name holds, write --force=HOLD", arguments[0])
	}
	return cobra.NoArgs(command, arguments)
}

func examples(program, text string) string {
	indent := strings.NewReplacer("\nmcgc ", "\n  "+program+" ", "\n#", "\n  #")
	return strings.TrimPrefix(indent.Replace(text), "\n")
}
