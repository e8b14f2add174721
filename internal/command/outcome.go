package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// Outcome is what a command has to say: a document for standard output, errors for standard error, and an exit code.
type Outcome struct {
	write  func(out io.Writer, format string) error
	errors []string
	code   ExitCode
}

// outcomeOf is that of a command which has succeeded. The document is its JSON, and the layout makes its table.
func outcomeOf[T any](document T, layout func(*render.Page, T)) Outcome {
	return Outcome{write: func(out io.Writer, format string) error {
		return render.Write(out, format, document, layout)
	}}
}

// reportOutcome is that of a command whose document is a sweep's report.
func reportOutcome(sweep *report.Report, layout render.Layout) Outcome {
	return outcomeOf(sweep, layout).withErrorsOf(sweep)
}

// withErrorsOf adds a sweep's errors, and the exit code that goes with its report.
func (o Outcome) withErrorsOf(sweep *report.Report) Outcome {
	for _, failure := range sweep.Errors {
		if len(failure.Rules) > 0 {
			failure.Message += " (rules affected: " + strings.Join(failure.Rules, ", ") + ")"
		}
		o.errors = append(o.errors, failure.Message)
	}
	switch {
	case sweep.Troubled():
		o.code = ExitFailed
	case len(sweep.Holds) > 0:
		o.code = ExitHeld
	}
	return o
}

// print returns what the command is to return. A closed pipe is no error: a reader such as head may have seen enough.
func (o Outcome) print(format string) error {
	if err := o.write(os.Stdout, format); err != nil && !errors.Is(err, syscall.EPIPE) {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	for _, message := range o.errors {
		complain(message)
	}
	return o.code.orNil()
}

// failingFor adds the errors and the exit code of an answer that comes of a survey.
func (o Outcome) failingFor(failures []survey.Failure, hasProblem bool) Outcome {
	for _, failure := range failures {
		o.errors = append(o.errors, failure.String())
	}
	switch {
	case len(failures) > 0:
		o.code = ExitFailed
	case hasProblem:
		o.code = ExitProblem
	}
	return o
}
