//go:build install

package install_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// shell runs programs in a directory, with some variables set.
type shell struct {
	dir string
	env []string
}

// run returns the standard output of a program that must succeed.
func (s shell) run(t *testing.T, program string, arguments ...string) string {
	t.Helper()
	output, errorOutput, err := s.try(t, program, arguments...)
	require.NoError(t, err, "%s %q\n%s%s", program, arguments, output, errorOutput)
	return strings.TrimSpace(output)
}

// refusal returns the standard error of a command that must fail.
func (s shell) refusal(t *testing.T, command string) string {
	t.Helper()
	_, errorOutput, err := s.try(t, "sh", "-c", command)
	require.Error(t, err, command)
	return errorOutput
}

func (s shell) try(t *testing.T, program string, arguments ...string) (output, errorOutput string, err error) {
	var stdout, stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir = s.dir
	command.Stdout = &stdout
	command.Stderr = &stderr
	command.Env = append(command.Environ(), s.env...)
	err = command.Run()
	return stdout.String(), stderr.String(), err
}
