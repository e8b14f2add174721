package clusterset

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// Status returns what `mcgc status` reports on the site, whatever its exit code.
func (s *Site) Status(flags ...string) *sandbox.Report {
	s.set.t.Helper()
	output, errorOutput, _ := s.set.run(s.Kubeconfig, "mcgc status -o json --role="+s.role+" "+strings.Join(flags, " "))
	var report sandbox.Report
	require.NoError(s.set.t, json.Unmarshal([]byte(output), &report), errorOutput)
	return &report
}

// Diagnose runs check or explain, and checks that the exit code goes with the report.
func (s *Set) Diagnose(arguments string) *sandbox.Diagnosis {
	s.t.Helper()
	output, errorOutput, code := s.run(s.kubeconfig(), "mcgc "+arguments+" -o json")
	var diagnosis sandbox.Diagnosis
	require.NoError(s.t, json.Unmarshal([]byte(output), &diagnosis), errorOutput)
	require.Equal(s.t, diagnosis.ExitCode(), code, "%s%s", output, errorOutput)
	return &diagnosis
}

// AwaitCauses waits until check, on the contexts, has exactly those causes.
func (s *Set) AwaitCauses(contexts string, causes ...string) *sandbox.Diagnosis {
	s.t.Helper()
	slices.Sort(causes)
	began := time.Now()
	for {
		diagnosis := s.Diagnose("check --recheck=1s --contexts=" + contexts)
		if slices.Equal(diagnosis.Causes(), causes) {
			return diagnosis
		}
		require.False(s.t, s.shouldGiveUp(began),
			"gave up waiting for %q; check says: %+v %+v", causes, diagnosis.Problems, diagnosis.Errors)
		time.Sleep(min(time.Second+time.Since(began)/3, 4*time.Second))
	}
}
