// Command bench measures mcgc on real API servers. It reads /proc, so it needs Linux.
//
// Most timings are compared with a floor: the time that the same requests take without mcgc, in the same run.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

var (
	binary   = flag.String("mcgc", "bin/mcgc", "the binary to measure")
	onlyPart = flag.String("role", "",
		"measure only this part: member, repair, leader, drain, order, put-back, check or thousand")
	rounds     = flag.Int("rounds", 5, "how often to repeat each timing")
	idleWindow = flag.Duration("idle", time.Minute, "how long to watch an idle controller")
	stay       = flag.Bool("stay", false,
		"leave the loaded clusters running, and measure at each line of input, for tuning")
)

func main() {
	flag.Parse()
	ctrllog.SetLogger(logr.Discard())
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// parts lists the parts in the order in which they run. Each has a file of its own.
var parts = []part{
	{name: "member", load: (*bench).loadMember, measure: (*bench).measureMember},
	{name: "repair", load: (*bench).loadRepair, measure: (*bench).measureRepair},
	{name: "drain", load: (*bench).loadDrain, measure: (*bench).measureDrain},
	{name: "order", load: (*bench).loadDrain, measure: (*bench).measureOrder},
	{name: "leader", load: (*bench).loadLeader, measure: (*bench).measureLeader},
	{name: "put-back", load: (*bench).loadPutBack, measure: (*bench).measurePutBack},
	{name: "check", load: (*bench).loadCheck, measure: (*bench).measureCheck},
	{name: "thousand", load: (*bench).loadThousand, measure: (*bench).measureThousand},
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	fmt.Printf("%d cores, shared by mcgc, both control planes and the load\n", runtime.NumCPU())
	for _, part := range parts {
		if *onlyPart != "" && *onlyPart != part.name {
			continue
		}
		if err := part.run(ctx); err != nil {
			return err
		}
	}
	return nil
}
