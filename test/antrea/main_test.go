// Package antrea runs mcgc on a whole ClusterSet, and follows the runbook there.
// With -real, the clusters have Antrea's own controller; without, its stand-in.
package antrea

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

var (
	withAntrea = flag.Bool("real", false, "run the controller in ANTREA_MC_CONTROLLER, on the CRDs in ANTREA_CRD_DIR")
	suite      = clusterset.Suite{Plane: sandbox.Current()}
)

const shop = clusterset.Namespace

func TestMain(m *testing.M) {
	flag.Parse()
	ctrllog.SetLogger(logr.Discard())
	code, err := runSuite(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot set up the tests:", err)
		code = 1
	}
	os.Exit(code)
}

func runSuite(m *testing.M) (code int, err error) {
	if *withAntrea {
		suite.Releases, err = clusterset.ReleasesFromEnvironment()
		if err != nil {
			return 0, err
		}
	}
	dir, err := os.MkdirTemp("", "mcgc-antrea-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	suite.Mcgc, err = sandbox.Build(dir)
	if err != nil {
		return 0, err
	}
	return m.Run(), nil
}

// start returns a ClusterSet in which both members export web, east alone
// exports pay, and an admin exports the policy lockdown.
func start(t *testing.T) *clusterset.Set { return startIn(t, suite) }

func startIn(t *testing.T, suite clusterset.Suite) *clusterset.Set {
	t.Parallel() // these tests mostly wait
	set := suite.Start(t)
	set.East.Export("web", "pay")
	set.West.Export("web")
	set.Policy("lockdown")
	awaitWhole(set)
	return set
}

// startReal is like start, but skips the test without -real. On the stand-in, it would only repeat test/e2e.
func startReal(t *testing.T) *clusterset.Set {
	if !suite.Real() {
		t.Skip("it needs -real")
	}
	return start(t)
}

// awaitWhole waits until both members have imported everything that start exports.
func awaitWhole(set *clusterset.Set) {
	for _, member := range []*clusterset.Member{set.East, set.West} {
		member.AwaitTraffic("web", "east", "west")
		member.AwaitTraffic("pay", "east")
		member.AwaitPresent(sandbox.Policy("lockdown"))
	}
}

// awaitAllClear waits until mcgc has nothing to say on any cluster.
func awaitAllClear(set *clusterset.Set) {
	for _, site := range set.Sites() {
		set.Await("the all-clear on "+site.Name, func() bool { return len(remarks(site.Status())) == 0 })
	}
}

// remarks returns everything that a report says, apart from its counts.
func remarks(report *sandbox.Report) []string {
	said := append(report.HoldNames(), report.MissingExports...)
	for _, finding := range report.Findings {
		said = append(said, finding.Object()+": "+finding.Message)
	}
	for _, failure := range report.Errors {
		said = append(said, failure.Message)
	}
	for _, warning := range report.Warnings {
		said = append(said, warning.Message)
	}
	return said
}

func assertDeletedNothing(t *testing.T, controllers ...*clusterset.Controller) {
	t.Helper()
	for _, controller := range controllers {
		assert.NotContains(t, controller.Log.String(), `"Deleted"`)
	}
}
