package main

import (
	"bufio"
	"context"
	"fmt"
	"os"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// part is one benchmark. It loads its clusters once, and may then measure many times.
type part struct {
	name    string
	load    func(*bench, context.Context) error
	measure func(*bench, context.Context) error
}

// bench holds the clusters of one part. They are fresh, so that no part affects the next.
type bench struct {
	dir    string
	leader *sandbox.Cluster
	member *sandbox.Cluster
	// west is a second member. Only the check part starts it.
	west *sandbox.Cluster
	// replacedPods is kept between measurements, so that with -stay the next one deletes Pods that still exist.
	replacedPods int
}

func (p part) run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "mcgc-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	leader, member, err := sandbox.Current().StartPair(dir)
	if err != nil {
		return err
	}
	b := &bench{dir: dir, leader: leader, member: member}
	defer b.stopClusters()

	fmt.Printf("\n== %s: loading the clusters\n", p.name)
	if err := p.load(b, ctx); err != nil {
		return err
	}
	if !*stay {
		return p.measure(b, ctx)
	}
	fmt.Printf("The kubeconfigs are in %s. Press Enter to measure, and Ctrl-D to end.\n", b.dir)
	input := bufio.NewScanner(os.Stdin)
	for input.Scan() {
		if err := p.measure(b, ctx); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) stopClusters() {
	if b.west != nil {
		b.west.Stop()
	}
	b.member.Stop()
	b.leader.Stop()
}
