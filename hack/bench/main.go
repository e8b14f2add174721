// Command bench measures mcgc on real API servers. It reads /proc, so it needs Linux.
package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

var (
	binary = flag.String("mcgc", "bin/mcgc", "the binary to measure")
	only   = flag.String("role", "", "measure only this part: member, repair, leader, drain, put-back or check")
	rounds = flag.Int("rounds", 5, "how often to repeat each timing")
	window = flag.Duration("idle", time.Minute, "how long to watch an idle controller")
	stay   = flag.Bool("stay", false, "leave the loaded clusters running, and measure at each line of input, for tuning")
)

// bench is a fresh pair of clusters.
type bench struct {
	dir            string
	leader, member *sandbox.Cluster
	// west is a second member, for the part that needs one.
	west         *sandbox.Cluster
	replacedPods int
}

func main() {
	flag.Parse()
	ctrllog.SetLogger(logr.Discard())
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	fmt.Printf("%d cores, shared by mcgc, both control planes and the load\n", runtime.NumCPU())
	for _, part := range []part{
		{"member", (*bench).loadMember, (*bench).measureMember},
		{"repair", (*bench).loadRepair, (*bench).measureRepair},
		{"drain", (*bench).loadDrain, (*bench).measureDrain},
		{"leader", (*bench).loadLeader, (*bench).measureLeader},
		{"put-back", (*bench).loadPutBack, (*bench).measurePutBack},
		{"check", (*bench).loadCheck, (*bench).measureCheck},
	} {
		if *only == "" || *only == part.role {
			if err := part.run(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

type part struct {
	role          string
	load, measure func(*bench, context.Context) error
}

func (p part) run(ctx context.Context) (err error) {
	b := &bench{}
	if b.dir, err = os.MkdirTemp("", "mcgc-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.leader, b.member, err = sandbox.Current().StartPair(b.dir); err != nil {
		return err
	}
	defer b.leader.Stop()
	defer b.member.Stop()
	defer func() {
		if b.west != nil {
			b.west.Stop()
		}
	}()

	fmt.Printf("\n== %s: loading the clusters\n", p.role)
	if err := p.load(b, ctx); err != nil {
		return err
	}
	if !*stay {
		return p.measure(b, ctx)
	}
	fmt.Printf("The kubeconfigs are in %s. Press Enter to measure, and Ctrl-D to end.\n", b.dir)
	for input := bufio.NewScanner(os.Stdin); err == nil && input.Scan(); {
		err = p.measure(b, ctx)
	}
	return err
}

// create creates each batch of objects once the one before is there.
func create(ctx context.Context, cluster *sandbox.Cluster, batches ...[]sandbox.Object) error {
	for _, batch := range batches {
		if err := sandbox.Each(batch, func(object sandbox.Object) error { return cluster.Add(ctx, object.DeepCopy(), sandbox.Antrea) }); err != nil {
			return err
		}
	}
	return nil
}

func times(n int, object func(i int) sandbox.Object) []sandbox.Object {
	objects := make([]sandbox.Object, n)
	for i := range objects {
		objects[i] = object(i)
	}
	return objects
}

func median(durations []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(durations))[len(durations)/2]
}

// printSpread prints the median of each series with its range, and the same of each round's ratio.
func printSpread(floors, measured []time.Duration) {
	ratios := make([]float64, len(floors))
	for round := range floors {
		ratios[round] = measured[round].Seconds() / floors[round].Seconds()
	}
	fmt.Printf("floor %s, mcgc %s: %.2f times the floor (%.2f to %.2f by round)\n",
		spread(floors), spread(measured),
		median(measured).Seconds()/median(floors).Seconds(), slices.Min(ratios), slices.Max(ratios))
}

func spread(durations []time.Duration) string {
	return fmt.Sprintf("%.1f s (%.1f to %.1f)",
		median(durations).Seconds(), slices.Min(durations).Seconds(), slices.Max(durations).Seconds())
}
