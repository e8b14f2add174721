package standin

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// copyField copies a field, if it is there. The paths have dots between their parts.
func copyField(to sandbox.Object, toPath string, from sandbox.Object, fromPath string) sandbox.Object {
	value, found, _ := unstructured.NestedFieldCopy(from.Object, strings.Split(fromPath, ".")...)
	if found {
		// This cannot fail, because every path that callers give leads through objects.
		_ = unstructured.SetNestedField(to.Object, value, strings.Split(toPath, ".")...)
	}
	return to
}

func generation(object sandbox.Object) string {
	return fmt.Sprint(object.GetUID(), object.GetGeneration())
}

func upsert(ctx context.Context, cluster *sandbox.Cluster, object sandbox.Object) error {
	if err := cluster.Add(ctx, object, sandbox.Antrea); !apierrors.IsAlreadyExists(err) {
		return err
	}
	whole, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	return cluster.Merge(ctx, object, string(whole))
}

// rewrite creates an export, or replaces all of it but its finalizers. That erases any mark on it.
func rewrite(ctx context.Context, leader *sandbox.Cluster, export sandbox.Object) error {
	current, err := leader.Current(ctx, export)
	if err != nil {
		return err
	}
	if current == nil {
		return leader.Add(ctx, export, sandbox.Antrea)
	}
	if sandbox.Terminating(current) {
		// The real leader lets an export go within milliseconds. The stand-in needs a poll, so wait for that.
		return errors.New("the last export of that name is still there")
	}
	export.SetResourceVersion(current.GetResourceVersion())
	export.SetFinalizers(current.GetFinalizers())
	return leader.Update(ctx, export, sandbox.Antrea)
}
