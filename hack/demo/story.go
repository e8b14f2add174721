package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const check = "check --all-contexts --recheck=1s"

// story shows a healthy ClusterSet, and then three faults.
type story struct {
	clusterSet
	binary string
}

// begin returns once all is imported, and check passes.
func (s *story) begin(ctx context.Context, dir string) error {
	if err := s.start(ctx, dir); err != nil {
		return err
	}
	if err := s.startLeaderRole(ctx); err != nil {
		return err
	}
	for _, member := range []*sandbox.Cluster{s.east, s.west} {
		for _, object := range []sandbox.Object{sandbox.Endpoints(shop, "db"), sandbox.Policy("lockdown")} {
			if err := await(ctx, member, object, "metadata", "antrea-mc-"); err != nil {
				return err
			}
		}
	}
	return s.awaitHealth(ctx)
}

func (s *story) tell(ctx context.Context) error {
	printHeading("All is well")
	if err := s.show(ctx, passes, check); err != nil {
		return err
	}
	for _, fault := range []func(context.Context) error{s.editedPolicy, s.leftoverService, s.deadMember} {
		if err := fault(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *story) editedPolicy(ctx context.Context) error {
	printHeading("1. Somebody on west turns an imported Drop rule into Allow. Antrea leaves it so")
	const allow = `{"spec": {"ingress": [{"action": "Allow"}]}}`
	if err := s.west.MergeAs(ctx, "kubectl-edit", sandbox.Policy("lockdown"), allow); err != nil {
		return err
	}
	if err := s.show(ctx, findsProblem, check); err != nil {
		return err
	}
	return s.show(ctx, passes, "repair --all-contexts --yes --grace=1s --recheck=1s")
}

func (s *story) leftoverService(ctx context.Context) error {
	printHeading("2. East has missed the end of a Service, and still sends traffic to it")
	if err := create(ctx, s.east, sandbox.Service(shop, "old"), sandbox.Endpoints(shop, "old")); err != nil {
		return err
	}
	if err := s.show(ctx, findsProblem, "explain service shop/old --contexts=hub,east,west --recheck=1s"); err != nil {
		return err
	}
	return s.show(ctx, passes, "repair --all-contexts --yes --grace=1s --recheck=1s")
}

func (s *story) deadMember(ctx context.Context) (err error) {
	printHeading("3. West dies. After 30 s, mcgc's controller takes its traffic off it")
	web := sandbox.Endpoints(shop, "web")
	restartErr := s.west.WhileDown(func() {
		if err = await(ctx, s.east, web, "subsets", "notReadyAddresses"); err == nil {
			err = s.show(ctx, cannotRead, check)
		}
	})
	if err := errors.Join(err, restartErr); err != nil {
		return err
	}

	printHeading("West is back, and so is its traffic")
	return s.show(ctx, passes, check+" --wait=3m --fail-on=warning")
}

// await waits until a field of the object has the text.
func await(ctx context.Context, cluster *sandbox.Cluster, object sandbox.Object, field, text string) error {
	hasText := func(ctx context.Context) (bool, error) {
		current, err := cluster.Current(ctx, object)
		return strings.Contains(sandbox.JSON(current, field), text), err
	}
	return wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, 3*time.Minute, true, hasText)
}
