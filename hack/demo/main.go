// Command demo shows mcgc at work on two real control planes.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func main() {
	binary := flag.String("mcgc", "bin/mcgc", "the binary to show")
	stay := flag.Bool("stay", false, "only load the examples, and leave the clusters running until interrupted")
	flag.Parse()
	ctrllog.SetLogger(logr.Discard())
	if err := run(*binary, *stay); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(binary string, stay bool) error {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	dir, err := os.MkdirTemp("", "mcgc-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	printHeading("Starting a leader and a member control plane, and loading examples/")
	plane := sandbox.Plane{CRDs: sandbox.Path("examples", "crds.yaml"), PackagedEtcd: true}
	leader, member, err := plane.StartPair(dir)
	if err != nil {
		return err
	}
	defer leader.Stop()
	defer member.Stop()

	s := &story{binary: binary, leader: leader, member: member}
	if err := s.loadExamples(ctx); err != nil {
		return err
	}
	if !stay {
		return s.runSteps(ctx)
	}
	fmt.Printf(`
The clusters run until you press Ctrl-C. In another terminal, try:

  %[1]s status --role=leader --kubeconfig=%[2]s
  %[1]s --role=member --once --dry-run --kubeconfig=%[3]s
`, binary, leader.Kubeconfig, member.Kubeconfig)
	<-ctx.Done()
	return nil
}

func printHeading(text string) { fmt.Printf("\n== %s\n", text) }
