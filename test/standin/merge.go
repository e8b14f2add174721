package standin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// tick is how often a stand-in looks for changes.
const tick = time.Second

// merge writes an import only when one of its exports changes, so an import
// that is deleted stays gone until then, or until a restart.
func (l *Leader) merge(ctx context.Context, announces, exports []sandbox.Object) error {
	var errs []error
	for _, announce := range announces {
		errs = append(errs, l.finalize(ctx, announce, sandbox.NewAnnounce(sandbox.Field(announce, "clusterID")).GetFinalizers()[0]))
	}
	for _, export := range exports {
		if l.merged[export.GetName()] == generation(export) {
			continue
		}
		err := errors.Join(l.finalize(ctx, export, sandbox.ExportFinalizer), l.writeImport(ctx, importOf(export), exports))
		if errs = append(errs, err); err == nil {
			l.merged[export.GetName()] = generation(export)
		}
	}
	return errors.Join(errs...)
}

func (l *Leader) finalize(ctx context.Context, object sandbox.Object, finalizer string) error {
	if len(object.GetFinalizers()) > 0 {
		return nil
	}
	return l.cluster.Merge(ctx, object, fmt.Sprintf(`{"metadata":{"finalizers":[%q]}}`, finalizer))
}

func (l *Leader) writeImport(ctx context.Context, imported sandbox.Object, exports []sandbox.Object) error {
	backing := slices.DeleteFunc(slices.Clone(exports), func(export sandbox.Object) bool {
		return sandbox.Terminating(export) || importOf(export).GetName() != imported.GetName()
	})
	if len(backing) == 0 {
		return client.IgnoreNotFound(l.cluster.Delete(ctx, imported))
	}
	for _, export := range backing {
		if subsets := subsetsOf(export); subsets != nil {
			if err := unstructured.SetNestedSlice(imported.Object, append(subsetsOf(imported), subsets...), "spec", "endpoints", "subsets"); err != nil {
				return err
			}
		}
	}
	return upsert(ctx, l.cluster, imported)
}

func importOf(export sandbox.Object) sandbox.Object {
	namespace, name := sandbox.Field(export, "spec", "namespace"), sandbox.Field(export, "spec", "name")
	switch kind := sandbox.Field(export, "spec", "kind"); kind {
	case "Service":
		imported := sandbox.Import("ServiceImport", namespace, name)
		imported.SetName(namespace + "-" + name + "-service")
		return imported
	case "Endpoints":
		return sandbox.Import(kind, namespace, name)
	case "ClusterInfo":
		return sandbox.InfoImport(name)
	default:
		return sandbox.PolicyImport(name)
	}
}

func subsetsOf(object sandbox.Object) []any {
	subsets, _, _ := unstructured.NestedSlice(object.Object, "spec", "endpoints", "subsets")
	return subsets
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
