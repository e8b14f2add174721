package clusterset

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// prelude makes the commands of the docs quick, and answers evict's question.
const prelude = `mcgc() { case "$*" in
  evict*) "$MCGC" "$@" --yes ;;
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

// Shell is that of an operator who has the contexts leader, east and west, and no current one.
func (s *Set) Shell(code int, commands string) string {
	s.t.Helper()
	return s.mustRun(s.kubeconfig(), code, commands)
}

func (s *Set) kubeconfig() string { return filepath.Join(s.dir, "all.kubeconfig") }

func (s *Set) mustRun(kubeconfig string, code int, commands string) string {
	s.t.Helper()
	output, complaints, actual := s.run(kubeconfig, commands)
	require.Equal(s.t, code, actual, "exit code with %s of: %s\n%s%s", filepath.Base(kubeconfig), commands, output, complaints)
	return output
}

func (s *Set) run(kubeconfig, commands string) (output, complaints string, code int) {
	var stdout, stderr strings.Builder
	shell := exec.Command("sh", "-ec", prelude+commands)
	shell.Dir, shell.Stdout, shell.Stderr = s.dir, &stdout, &stderr
	shell.Env = []string{"KUBECONFIG=" + kubeconfig, "HOME=" + s.dir, "MCGC=" + s.Mcgc, "GORACE=atexit_sleep_ms=0",
		"PATH=" + filepath.Dir(s.Leader.KubectlPath()) + string(os.PathListSeparator) + os.Getenv("PATH")}
	_ = shell.Run() // the exit code says how it went
	return stdout.String(), stderr.String(), shell.ProcessState.ExitCode()
}

// Status returns what `mcgc status` reports on the site, whatever its exit code.
func (s *Site) Status(flags ...string) *sandbox.Report {
	s.set.t.Helper()
	output, complaints, _ := s.set.run(s.Kubeconfig, "mcgc status -o json --role="+s.role+" "+strings.Join(flags, " "))
	var report sandbox.Report
	require.NoError(s.set.t, json.Unmarshal([]byte(output), &report), complaints)
	return &report
}

// Diagnose runs check or explain, and checks that the exit code goes with the report.
func (s *Set) Diagnose(arguments string) *sandbox.Diagnosis {
	s.t.Helper()
	output, complaints, code := s.run(s.kubeconfig(), "mcgc "+arguments+" -o json")
	var diagnosis sandbox.Diagnosis
	require.NoError(s.t, json.Unmarshal([]byte(output), &diagnosis), complaints)
	require.Equal(s.t, diagnosis.ExitCode(), code, "%s%s", output, complaints)
	return &diagnosis
}

// AwaitCauses waits until check, on the contexts, has exactly those causes.
func (s *Set) AwaitCauses(contexts string, causes ...string) *sandbox.Diagnosis {
	s.t.Helper()
	slices.Sort(causes)
	for began := time.Now(); ; time.Sleep(min(time.Second+time.Since(began)/3, 4*time.Second)) {
		diagnosis := s.Diagnose("check --recheck=1s --contexts=" + contexts)
		if slices.Equal(diagnosis.Causes(), causes) {
			return diagnosis
		}
		require.False(s.t, time.Since(began) > patience || s.failed(), "gave up waiting for %q; check says: %+v %+v", causes, diagnosis.Problems, diagnosis.Errors)
	}
}
