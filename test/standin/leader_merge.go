package standin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// merge writes an import only when one of its exports changes, so an import
// that is deleted stays gone until then, or until a restart.
func (l *Leader) merge(ctx context.Context, announces, exports []sandbox.Object) error {
	var errs []error
	for _, announce := range announces {
		finalizer := sandbox.NewAnnounce(sandbox.Field(announce, "clusterID")).GetFinalizers()[0]
		errs = append(errs, l.ensureFinalizer(ctx, announce, finalizer))
	}
	for _, export := range exports {
		alreadyMerged := l.merged[export.GetName()] == generation(export)
		isLabelExport := labelOf(export) != ""
		if !alreadyMerged && !isLabelExport {
			errs = append(errs, l.mergeExport(ctx, export, exports))
		}
	}
	errs = append(errs, l.mergeLabels(ctx, exports))
	return errors.Join(errs...)
}

func (l *Leader) mergeExport(ctx context.Context, export sandbox.Object, exports []sandbox.Object) error {
	conflict, err := l.checkConflict(ctx, export, exports)
	if err != nil || conflict {
		return err
	}
	finalizerErr := l.ensureFinalizer(ctx, export, sandbox.ExportFinalizer)
	importErr := l.writeImport(ctx, importOf(export), export, exports)
	if err := errors.Join(finalizerErr, importErr); err != nil {
		return err
	}
	l.merged[export.GetName()] = generation(export)
	return l.acknowledgePolicy(ctx, export)
}

// acknowledgePolicy writes the status by which mcgc tells a policy's export from one out of a backup.
func (l *Leader) acknowledgePolicy(ctx context.Context, export sandbox.Object) error {
	if sandbox.Field(export, "spec", "kind") != "AntreaClusterNetworkPolicy" || sandbox.Terminating(export) {
		return nil
	}
	const status = `{"status":{"conditions":[{"type":"Succeeded","status":"True"}]}}`
	return l.cluster.Status().Patch(ctx, export.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(status)))
}

func (l *Leader) ensureFinalizer(ctx context.Context, object sandbox.Object, finalizer string) error {
	if len(object.GetFinalizers()) > 0 {
		return nil
	}
	return l.cluster.Merge(ctx, object, fmt.Sprintf(`{"metadata":{"finalizers":[%q]}}`, finalizer))
}

func exportsBehind(imported sandbox.Object, exports []sandbox.Object) []sandbox.Object {
	return slices.DeleteFunc(slices.Clone(exports), func(export sandbox.Object) bool {
		return sandbox.Terminating(export) || labelOf(export) != "" || importOf(export).GetName() != imported.GetName()
	})
}

// checkConflict reports whether a Service export has different ports from an import that it shares
// with other exports. It records the answer in the export's status.
func (l *Leader) checkConflict(ctx context.Context, export sandbox.Object, exports []sandbox.Object) (bool, error) {
	if sandbox.Field(export, "spec", "kind") != "Service" || sandbox.Terminating(export) {
		return false, nil
	}
	wanted := importOf(export)
	current, err := l.cluster.Current(ctx, wanted)
	if err != nil {
		return false, err
	}
	const ports = "spec.serviceImport.spec.ports"
	isShared := current != nil && len(exportsBehind(wanted, exports)) > 1
	conflict := isShared && sandbox.JSON(current, ports) != sandbox.JSON(wanted, ports)
	statusShowsConflict := strings.Contains(sandbox.JSON(export, "status"), "False")
	if conflict == statusShowsConflict {
		return conflict, nil
	}
	condition := `"type":"Succeeded","status":"True"`
	if conflict {
		condition = `"type":"Failure","status":"False","reason":"ConvergeFailure"`
	}
	patch := client.RawPatch(types.MergePatchType, []byte(`{"status":{"conditions":[{`+condition+`}]}}`))
	return conflict, l.cluster.Status().Patch(ctx, export.DeepCopy(), patch)
}

func (l *Leader) writeImport(ctx context.Context, imported, changed sandbox.Object, exports []sandbox.Object) error {
	exports = exportsBehind(imported, exports)
	switch {
	case len(exports) == 0:
		return client.IgnoreNotFound(l.cluster.Delete(ctx, imported))
	case sandbox.Field(imported, "spec", "kind") == "Endpoints":
		var all []any
		for _, export := range exports {
			subsets, _, _ := unstructured.NestedSlice(export.Object, "spec", "endpoints", "subsets")
			all = append(all, subsets...)
		}
		if err := unstructured.SetNestedSlice(imported.Object, all, "spec", "endpoints", "subsets"); err != nil {
			return err
		}
	case sandbox.Terminating(changed):
		return nil
	}
	return upsert(ctx, l.cluster, imported)
}

func importOf(export sandbox.Object) sandbox.Object {
	namespace := sandbox.Field(export, "spec", "namespace")
	name := sandbox.Field(export, "spec", "name")
	kind := sandbox.Field(export, "spec", "kind")
	switch kind {
	case "Service":
		imported := sandbox.Import("ServiceImport", namespace, name)
		sandbox.With(imported, "spec: {serviceImport: {spec: {type: ClusterSetIP}}}")
		imported.SetName(namespace + "-" + name + "-service")
		return copyField(imported, "spec.serviceImport.spec.ports", export, "spec.service.serviceSpec.ports")
	case "Endpoints":
		return sandbox.Import(kind, namespace, name)
	case "ClusterInfo":
		return copyField(sandbox.InfoImport(name), "spec.clusterinfo", export, "spec.clusterInfo")
	default:
		return copyField(sandbox.PolicyImport(name), "spec.clusternetworkpolicy", export, "spec.clusterNetworkPolicy")
	}
}
