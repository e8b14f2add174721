package standin

import (
	"context"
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
