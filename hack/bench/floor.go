package main

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// serverPause comes before a timing, so that the servers can finish the work that the step before it began.
const serverPause = 3 * time.Second

// timeRequests times one request for each object, 16 at a time.
func timeRequests(objects []sandbox.Object, request func(sandbox.Object) error) (time.Duration, error) {
	began := time.Now()
	err := sandbox.Each(objects, request)
	return time.Since(began), err
}

// deleteFloor creates the objects, and times their deletion.
func deleteFloor(ctx context.Context, cluster *sandbox.Cluster, objects []sandbox.Object) (time.Duration, error) {
	dynamicClient, err := dynamic.NewForConfig(cluster.Config)
	if err != nil {
		return 0, err
	}
	if err := create(ctx, cluster, objects); err != nil {
		return 0, err
	}
	time.Sleep(serverPause)
	return timeRequests(objects, func(object sandbox.Object) error {
		mapping, err := cluster.RESTMapper().RESTMapping(object.GroupVersionKind().GroupKind())
		if err != nil {
			return err
		}
		resource := dynamicClient.Resource(mapping.Resource).Namespace(object.GetNamespace())
		return resource.Delete(ctx, object.GetName(), metav1.DeleteOptions{})
	})
}

// patchFloor times a merge patch of each object, with no pause before. The objects must be of one kind.
func patchFloor(
	ctx context.Context, cluster *sandbox.Cluster, objects []sandbox.Object, patch string,
) (time.Duration, error) {
	dynamicClient, err := dynamic.NewForConfig(cluster.Config)
	if err != nil {
		return 0, err
	}
	mapping, err := cluster.RESTMapper().RESTMapping(objects[0].GroupVersionKind().GroupKind())
	if err != nil {
		return 0, err
	}
	return timeRequests(objects, func(object sandbox.Object) error {
		resource := dynamicClient.Resource(mapping.Resource).Namespace(object.GetNamespace())
		_, err := resource.Patch(ctx, object.GetName(), types.MergePatchType, []byte(patch), metav1.PatchOptions{})
		return err
	})
}

// createFloor times the creation of the fleet's exports, and leaves them on the leader.
func createFloor(ctx context.Context, leader *sandbox.Cluster) (time.Duration, error) {
	dynamicClient, err := dynamic.NewForConfig(leader.Config)
	if err != nil {
		return 0, err
	}
	mapping, err := leader.RESTMapper().RESTMapping(sandbox.Exports)
	if err != nil {
		return 0, err
	}
	time.Sleep(serverPause)
	return timeRequests(fleetExports(), func(export sandbox.Object) error {
		resource := dynamicClient.Resource(mapping.Resource).Namespace(export.GetNamespace())
		_, err := resource.Create(ctx, export, metav1.CreateOptions{})
		return err
	})
}
