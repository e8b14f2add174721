package standin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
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
		if l.merged[export.GetName()] == generation(export) || labelOf(export) != "" {
			continue
		}
		conflict, err := l.conflicts(ctx, export, exports)
		if err == nil && !conflict {
			err = errors.Join(l.finalize(ctx, export, sandbox.ExportFinalizer), l.writeImport(ctx, importOf(export), export, exports))
		}
		if errs = append(errs, err); err == nil && !conflict {
			l.merged[export.GetName()] = generation(export)
		}
	}
	return errors.Join(append(errs, l.mergeLabels(ctx, exports))...)
}

func (l *Leader) finalize(ctx context.Context, object sandbox.Object, finalizer string) error {
	if len(object.GetFinalizers()) > 0 {
		return nil
	}
	return l.cluster.Merge(ctx, object, fmt.Sprintf(`{"metadata":{"finalizers":[%q]}}`, finalizer))
}

func backing(imported sandbox.Object, exports []sandbox.Object) []sandbox.Object {
	return slices.DeleteFunc(slices.Clone(exports), func(export sandbox.Object) bool {
		return sandbox.Terminating(export) || labelOf(export) != "" || importOf(export).GetName() != imported.GetName()
	})
}

// conflicts reports whether a Service export has other ports than an import that others back too, and puts that in its status.
func (l *Leader) conflicts(ctx context.Context, export sandbox.Object, exports []sandbox.Object) (bool, error) {
	if sandbox.Field(export, "spec", "kind") != "Service" || sandbox.Terminating(export) {
		return false, nil
	}
	wanted := importOf(export)
	current, err := l.cluster.Current(ctx, wanted)
	if err != nil {
		return false, err
	}
	const ports = "spec.serviceImport.spec.ports"
	conflict := current != nil && len(backing(wanted, exports)) > 1 && sandbox.JSON(current, ports) != sandbox.JSON(wanted, ports)
	if conflict == strings.Contains(sandbox.JSON(export, "status"), "False") {
		return conflict, nil
	}
	condition := map[bool]string{true: `"type":"Failure","status":"False","reason":"ConvergeFailure"`, false: `"type":"Succeeded","status":"True"`}[conflict]
	return conflict, l.cluster.Status().Patch(ctx, export.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(`{"status":{"conditions":[{`+condition+`}]}}`)))
}

func (l *Leader) writeImport(ctx context.Context, imported, changed sandbox.Object, exports []sandbox.Object) error {
	exports = backing(imported, exports)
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
	namespace, name := sandbox.Field(export, "spec", "namespace"), sandbox.Field(export, "spec", "name")
	switch kind := sandbox.Field(export, "spec", "kind"); kind {
	case "Service":
		imported := sandbox.With(sandbox.Import("ServiceImport", namespace, name), "spec: {serviceImport: {spec: {type: ClusterSetIP}}}")
		imported.SetName(namespace + "-" + name + "-service")
		return carry(imported, "spec.serviceImport.spec.ports", export, "spec.service.serviceSpec.ports")
	case "Endpoints":
		return sandbox.Import(kind, namespace, name)
	case "ClusterInfo":
		return carry(sandbox.InfoImport(name), "spec.clusterinfo", export, "spec.clusterInfo")
	default:
		return carry(sandbox.PolicyImport(name), "spec.clusternetworkpolicy", export, "spec.clusterNetworkPolicy")
	}
}

func labelOf(export sandbox.Object) string {
	return sandbox.Field(export, "spec", "labelIdentity", "normalizedLabel")
}

// mergeLabels gives each label string the lowest ID that is free.
func (l *Leader) mergeLabels(ctx context.Context, exports []sandbox.Object) error {
	for id, label := range l.labels {
		if label != "" && !slices.ContainsFunc(exports, func(export sandbox.Object) bool { return labelOf(export) == label }) {
			if err := client.IgnoreNotFound(l.cluster.Delete(ctx, sandbox.LabelImport(label))); err != nil {
				return err
			}
			l.labels[id] = ""
		}
	}
	for _, export := range exports {
		label := labelOf(export)
		if label == "" || slices.Contains(l.labels, label) {
			continue
		}
		free := slices.Index(l.labels, "")
		if err := upsert(ctx, l.cluster, sandbox.With(sandbox.LabelImport(label), fmt.Sprintf("spec: {labelIdentity: {id: %d}}", free+1))); err != nil {
			return err
		}
		l.labels[free] = label
	}
	return nil
}

// recallLabels keeps the IDs that an earlier run has given out.
func (l *Leader) recallLabels(ctx context.Context) error {
	imports, err := l.cluster.All(ctx, sandbox.Imports)
	l.labels = make([]string, 1000) // more than any test has
	for _, imported := range imports {
		if id, isLabel, _ := unstructured.NestedInt64(imported.Object, "spec", "labelIdentity", "id"); isLabel {
			l.labels[id-1] = sandbox.Field(imported, "spec", "labelIdentity", "label")
		}
	}
	return err
}

// carry copies a field, if it is there. The paths have dots between their parts.
func carry(to sandbox.Object, toPath string, from sandbox.Object, fromPath string) sandbox.Object {
	if value, found, _ := unstructured.NestedFieldCopy(from.Object, strings.Split(fromPath, ".")...); found {
		_ = unstructured.SetNestedField(to.Object, value, strings.Split(toPath, ".")...) // each path leads through objects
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
