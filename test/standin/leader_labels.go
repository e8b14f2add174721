package standin

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func labelOf(export sandbox.Object) string {
	return sandbox.Field(export, "spec", "labelIdentity", "normalizedLabel")
}

// mergeLabels gives each label string the lowest ID that is free.
func (l *Leader) mergeLabels(ctx context.Context, exports []sandbox.Object) error {
	for id, label := range l.labels {
		if label == "" {
			continue
		}
		isExported := slices.ContainsFunc(exports, func(export sandbox.Object) bool { return labelOf(export) == label })
		if isExported {
			continue
		}
		if err := client.IgnoreNotFound(l.cluster.Delete(ctx, sandbox.LabelImport(label))); err != nil {
			return err
		}
		l.labels[id] = ""
	}
	for _, export := range exports {
		label := labelOf(export)
		if label == "" || slices.Contains(l.labels, label) {
			continue
		}
		free := slices.Index(l.labels, "")
		imported := sandbox.With(sandbox.LabelImport(label), fmt.Sprintf("spec: {labelIdentity: {id: %d}}", free+1))
		if err := upsert(ctx, l.cluster, imported); err != nil {
			return err
		}
		l.labels[free] = label
	}
	return nil
}

// loadLabelIDs keeps the IDs that an earlier run has given out.
func (l *Leader) loadLabelIDs(ctx context.Context) error {
	imports, err := l.cluster.All(ctx, sandbox.Imports)
	l.labels = make([]string, 1000) // more than any test has
	for _, imported := range imports {
		id, isLabel, _ := unstructured.NestedInt64(imported.Object, "spec", "labelIdentity", "id")
		if isLabel {
			l.labels[id-1] = sandbox.Field(imported, "spec", "labelIdentity", "label")
		}
	}
	return err
}
