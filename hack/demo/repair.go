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
	printHeading("West's Service gets a new address, and the news never reaches east's Endpoints")
	endpoints := sandbox.Serving(sandbox.Endpoints("shop", "cart"), "192.0.2.7")
	const newAddress = `{"spec":{"endpoints":{"subsets":[{"addresses":[{"ip":"192.0.2.8"}],"ports":[{"port":80}]}]}}}`
	addErr := s.member.Add(ctx, endpoints, sandbox.Antrea)
	mergeErr := s.leader.Merge(ctx, sandbox.Import("Endpoints", "shop", "cart"), newAddress)
	if err := errors.Join(addErr, mergeErr); err != nil {
		return err
	}
	if err := s.showProblems(ctx, s.member, "repair", "--yes", "--grace=1s", "--recheck=0"); err != nil {
		return err
	}
	return s.showSubsets(ctx, s.member, endpoints, "subsets", "192.0.2.8")
}

// showSubsets waits until an object's subsets have the text, and prints them.
func (s *story) showSubsets(
	ctx context.Context, cluster *sandbox.Cluster, object sandbox.Object, path, text string,
) error {
	printIfFound := func(ctx context.Context) (bool, error) {
		current, err := cluster.Current(ctx, object)
		subsets := sandbox.JSON(current, path)
		if err != nil || !strings.Contains(subsets, text) {
			return false, err
		}
		fmt.Printf("\n%s: %s\n", sandbox.Name(object), subsets)
		return true, nil
	}
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 3*time.Minute, true, printIfFound)
}
