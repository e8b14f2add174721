// Command demo shows mcgc at work on three real control planes.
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
)

func main() {
	binary := flag.String("mcgc", "bin/mcgc", "the binary to show")
	stay := flag.Bool("stay", false, "only start the ClusterSet, and leave it running until interrupted")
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

	printHeading("Starting the control planes hub, east and west, with a stand-in for Antrea")
	s := &story{binary: binary}
	defer s.stop()
	if err := s.begin(ctx, dir); err != nil {
		return err
	}
	if !stay {
		return s.tell(ctx)
	}

	fmt.Printf(`
The clusters run until you press Ctrl-C. In another terminal, try:
  export KUBECONFIG=%s
  %[2]s check --all-contexts
  %[2]s drain west --all-contexts
`, s.kubeconfig, binary)
	<-ctx.Done()
	return nil
}

func printHeading(text string) { fmt.Printf("\n== %s\n", text) }
