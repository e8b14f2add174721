package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func (s *story) repair(ctx context.Context) error {
	say("West's Service gets a new address, and the news never reaches east's Endpoints")
	endpoints := sandbox.Serving(sandbox.Endpoints("shop", "cart"), "192.0.2.7")
	if err := errors.Join(s.member.Add(ctx, endpoints, sandbox.Antrea), s.leader.Merge(ctx, sandbox.Import("Endpoints", "shop", "cart"),
		`{"spec":{"endpoints":{"subsets":[{"addresses":[{"ip":"192.0.2.8"}],"ports":[{"port":80}]}]}}}`)); err != nil {
		return err
	}
	for _, flag := range []string{"--dry-run", "--repair"} {
		if err := s.show(ctx, s.member, "--role=member", "--once", "--grace=1s", flag); err != nil {
			return err
		}
	}
	return s.showSubsets(ctx, s.member, endpoints, "subsets", "192.0.2.8")
}

// A drain takes 30 s of watching, so it has a ClusterSet of its own, which runs beside the other scenes.
const drainNamespace = "second-clusterset"

var silentExport = sandbox.In(drainNamespace, sandbox.Serving(sandbox.Export("red", "Endpoints", "shop", "web"), "192.0.2.20"))

func announceToDrain(id string) sandbox.Object {
	return sandbox.In(drainNamespace, sandbox.NewAnnounce(id))
}

func (s *story) beginDrain(ctx context.Context) (stop func(), err error) {
	say("Meanwhile, in a second ClusterSet, blue and red serve one Service, and red has just died")
	for _, object := range []sandbox.Object{
		sandbox.Namespace(drainNamespace), announceToDrain("blue"), announceToDrain("red"), silentExport,
		sandbox.Export("red", "Service", "shop", "web"), sandbox.Export("blue", "Service", "shop", "web"),
		sandbox.Serving(sandbox.Export("blue", "Endpoints", "shop", "web"), "192.0.2.10"),
		sandbox.Serving(sandbox.Import("Endpoints", "shop", "web"), "192.0.2.10", "192.0.2.20"),
	} {
		if err := s.leader.Add(ctx, sandbox.In(drainNamespace, object.DeepCopy()), sandbox.Antrea); err != nil {
			return nil, err
		}
	}
	s.keepAlive(ctx, announceToDrain("blue"))
	return s.control(ctx, "--role=leader", "-n", drainNamespace, "--drain-after=30s")
}

func (s *story) finishDrain(ctx context.Context) error {
	say("Back in the second ClusterSet: once red has been silent for 30 s, it is drained")
	if err := s.showSubsets(ctx, s.leader, silentExport, "spec.endpoints.subsets", "notReadyAddresses"); err != nil {
		return err
	}
	if err := s.show(ctx, s.leader, "status", "-n", drainNamespace); err != nil {
		return err
	}
	say("Red is heard again")
	s.keepAlive(ctx, announceToDrain("red"))
	return s.showSubsets(ctx, s.leader, silentExport, "spec.endpoints.subsets", `"addresses"`)
}

// showSubsets waits until an object's subsets have the text, and prints them.
func (s *story) showSubsets(ctx context.Context, cluster *sandbox.Cluster, object sandbox.Object, path, text string) error {
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 3*time.Minute, true, func(ctx context.Context) (bool, error) {
		current, err := cluster.Current(ctx, object)
		subsets := sandbox.JSON(current, path)
		if err != nil || !strings.Contains(subsets, text) {
			return false, err
		}
		fmt.Printf("\n%s: %s\n", sandbox.Name(object), subsets)
		return true, nil
	})
}
