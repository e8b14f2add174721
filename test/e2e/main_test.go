// Package e2e runs the mcgc binary against real API servers. A scenario says
// which objects are live and which are garbage; mcgc's rules have no say in it.
package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// All tests share one binary and one pair of clusters, and so run one at a time.
var (
	ctx            = context.Background()
	binary         string
	leader, member *sandbox.Cluster
	// eastToken is what the member, whose ID is east, presents to the leader.
	eastToken string
)

const stateNamespace = "mcgc-system"

var (
	full   = flag.Bool("full", false, "run every fault and the large sizes, not a sample")
	shard  = flag.Int("shard", 0, "with -shards: which share of the faults to run, from 0")
	shards = flag.Int("shards", 1, "how many processes share the faults")
	seed   = flag.Uint64("seed", 1, "picks the sample of faults")
)

// sized picks the large value with -full, and the sample otherwise.
func sized(sample, large int) int {
	if *full {
		return large
	}
	return sample
}

func TestMain(m *testing.M) {
	ctrllog.SetLogger(logr.Discard())
	code, err := runSuite(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot set up the tests:", err)
		code = 1
	}
	os.Exit(code)
}

func runSuite(m *testing.M) (int, error) {
	dir, err := os.MkdirTemp("", "mcgc-e2e-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)

	binary, err = sandbox.Build(dir)
	if err != nil {
		return 0, err
	}
	leader, member, err = sandbox.Current().StartPair(dir)
	if err != nil {
		return 0, err
	}
	defer leader.Stop()
	defer member.Stop()

	east, err := leader.Admit(ctx, "east")
	if err != nil {
		return 0, err
	}
	eastToken = east.BearerToken
	for _, cluster := range []*sandbox.Cluster{leader, member} {
		for _, namespace := range []string{stateNamespace, "a", "b"} {
			if err := cluster.Add(ctx, sandbox.Namespace(namespace)); err != nil {
				return 0, err
			}
		}
	}
	return m.Run(), nil
}
