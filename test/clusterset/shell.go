package clusterset

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
)

// shellPrelude makes the commands of the docs quick, and answers their questions.
// A repair exits 4 while the remedy of another problem is still to come, which stops no paste into a terminal.
const shellPrelude = `mcgc() { case "$*" in
  evict*|drain*|undrain*|undo*) "$MCGC" "$@" --yes ;;
  repair*) "$MCGC" "$@" --yes --grace=1s --recheck=1s || test $? = 4 ;;
  *--once*) "$MCGC" --grace=1s "$@" ;;
  status*) "$MCGC" "$@" --recheck=0 ;;
  *) "$MCGC" "$@" ;;
esac; }
`

// Shell runs commands as an operator whose current context is the site. It
// checks the exit code, and returns the standard output.
func (s *Site) Shell(code int, commands string) string {
	s.set.t.Helper()
	return s.set.mustRun(s.Kubeconfig, code, commands)
}

// Shell runs commands as an operator who has the contexts leader, east and west, but no current context.
func (s *Set) Shell(code int, commands string) string {
	s.t.Helper()
	return s.mustRun(s.kubeconfig(), code, commands)
}

func (s *Set) kubeconfig() string { return filepath.Join(s.dir, "all.kubeconfig") }

func (s *Set) mustRun(kubeconfig string, code int, commands string) string {
	s.t.Helper()
	output, errorOutput, actual := s.run(kubeconfig, commands)
	require.Equal(s.t, code, actual,
		"exit code with %s of: %s\n%s%s", filepath.Base(kubeconfig), commands, output, errorOutput)
	return output
}

func (s *Set) run(kubeconfig, commands string) (output, errorOutput string, code int) {
	var stdout, stderr strings.Builder
	shell := exec.Command("sh", "-ec", shellPrelude+commands)
	shell.Dir = s.dir
	shell.Stdout = &stdout
	shell.Stderr = &stderr
	shell.Env = []string{
		"KUBECONFIG=" + kubeconfig,
		"HOME=" + s.dir,
		"MCGC=" + s.Mcgc,
		"GORACE=atexit_sleep_ms=0",
		"PATH=" + filepath.Dir(s.Leader.KubectlPath()) + string(os.PathListSeparator) + os.Getenv("PATH"),
	}
	_ = shell.Run() // the exit code says how it went
	return stdout.String(), stderr.String(), shell.ProcessState.ExitCode()
}
