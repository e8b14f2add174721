// Package command is what each of mcgc's commands does. Package cli has their flags and their help.
//
// A command is a small struct of its own options, in a file of its name. It also gets the Options that all share.
// One that only looks connects with kube.ReadOnly. One that previews and asks is a Change, and Request.Run takes it
// through the same steps as every other: preview, check the rights, ask, apply, report.
//
// To add a command that previews and asks:
//
//  1. Write a file here with a type that implements Change, as evict.go does. Its writes are best a stale.Role of
//     their own, as in pkg/leader/order.go: a dry run of that gives the report and the rights. Such rules want NoGrace
//     and NoMassHold, and must spare Role.KeepMembers. reportOutcome prints the report, and refusalOf that of a
//     missing right.
//  2. Add a line to the list in cli.NewRoot, such as
//     newLeaderChange(&command.Unpark{}, "unpark MEMBER...", "Drop what is parked: mcgc unpark east").
//  3. Give it a section in docs/cli.md, a line in the changelog, and a test in test/e2e.
//
// It then has --dry-run, --yes, --timeout, -o and the flags that name contexts, and it cannot write before the user
// has agreed. For flags or a longer help of its own, make that line a function, as internal/cli/evict.go does, and
// run make generate.
package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/internal/output/render"
)

// Options are what every command has. One that lacks a flag has its default.
type Options struct {
	Role    config.Role
	Timeout time.Duration
	Output  string
}

// DefaultOptions are those that no flag has changed.
func DefaultOptions() Options {
	return Options{Role: config.Default(), Timeout: 10 * time.Minute, Output: render.Table}
}

func (o Options) validate() error {
	return cmp.Or(
		o.Role.Validate(),
		config.OneOf("output", render.Formats, o.Output),
		config.Require(o.Timeout > 0, "--timeout must be above zero, such as 10m"),
	)
}

// ExitCode is the error of a command that has said all there is to say.
type ExitCode int

// The exit codes. Where several apply, the lowest wins.
const (
	ExitFailed  ExitCode = 1
	ExitUsage   ExitCode = 2
	ExitHeld    ExitCode = 3
	ExitProblem ExitCode = 4
)

func (c ExitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func (c ExitCode) orNil() error {
	if c == 0 {
		return nil
	}
	return c
}

// Exit returns the exit code for what a command has returned. It prints the error, unless that is an ExitCode.
func Exit(err error) ExitCode {
	var code ExitCode
	if err == nil || errors.As(err, &code) {
		return code
	}
	complain(err.Error())
	if errors.As(err, new(config.UsageError)) {
		return ExitUsage
	}
	return ExitFailed
}

func complain(message string) { fmt.Fprintln(os.Stderr, "error:", display.Text(message)) }
