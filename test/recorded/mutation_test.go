package recorded_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/test/recorded"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// TestEveryChangeIsFoundOrHarmless changes each field of each object of a healthy ClusterSet in turn, and deletes each
// object. Check must fail and name the culprit, unless the change is in harmless_test.go.
func TestEveryChangeIsFoundOrHarmless(t *testing.T) {
	var mu sync.Mutex
	used := sets.New[string]()
	t.Run("recordings", func(t *testing.T) {
		for _, recording := range []string{recorded.ClusterIP, recorded.PodIP} {
			t.Run(recording, func(t *testing.T) {
				t.Parallel()
				excuses := mutateAll(t, recording)
				mu.Lock()
				defer mu.Unlock()
				used = used.Union(excuses)
			})
		}
	})
	for _, each := range slices.Concat(harmless, unknowable) {
		assert.True(t, used.Has(each.reason), "no change needs this entry any more: %s", each.reason)
	}
}

// mutateAll returns the reasons of the entries in harmless_test.go that it has needed.
func mutateAll(t *testing.T, recording string) sets.Set[string] {
	w := recorded.Load(t, recording)
	healthy := w.Check()
	require.Empty(t, causes(healthy))
	require.Empty(t, healthy.Unchecked)

	used := sets.New[string]()
	tried := 0
	for _, context := range recorded.Contexts {
		cluster := w.Cluster(context)
		objects := cluster.Objects
		for i, object := range objects {
			for _, change := range changesOf(object) {
				description := fmt.Sprintf("%s, %s, %s: %s", recording, context, object.GetName(), change.path)
				if reason := reasonFor(description, harmless); reason != "" {
					used.Insert(reason)
					continue
				}
				tried++
				cluster.Objects = withChange(objects, i, change)
				result := w.Check()
				if reason := reasonFor(description, unknowable); reason != "" && len(result.Unchecked) > 0 {
					used.Insert(reason)
					continue
				}
				assert.True(t, namesCulprit(result, context, object), "%s: check says %q", description, causes(result))
			}
		}
		cluster.Objects = objects
	}
	t.Logf("%d changes were tried", tried)
	return used
}

// withChange returns the objects with one of them changed, as the API server would store that.
func withChange(objects []sandbox.Object, i int, change mutation) []sandbox.Object {
	others := slices.Delete(slices.Clone(objects), i, i+1)
	if change.result == nil {
		return others
	}
	changed := (&unstructured.Unstructured{Object: change.result.(map[string]any)}).DeepCopy()
	if strings.HasPrefix(change.path, changed.GetKind()+".spec") {
		changed.SetGeneration(100)
	}
	return append(others, changed)
}

// bookkeeping is what the API server alone sets, or what makes an object one of its kind.
var bookkeeping = []string{
	".apiVersion", ".kind", ".metadata removed", ".metadata.name removed", ".metadata.namespace removed",
	".metadata.uid", ".metadata.resourceVersion", ".metadata.generation", ".metadata.creationTimestamp",
	".metadata.managedFields",
}

// changesOf includes the object's deletion, whose result is nil.
func changesOf(object sandbox.Object) []mutation {
	kind := object.GetKind()
	changes := slices.DeleteFunc(mutationsOf(kind, object.Object), func(m mutation) bool {
		return slices.ContainsFunc(bookkeeping, func(field string) bool {
			return strings.HasPrefix(m.path, kind+field)
		})
	})
	return append(changes, mutation{path: kind + " removed"})
}

// namesCulprit reports whether check fails, and names the object, or the Service, policy or member that it is of.
func namesCulprit(result *check.Result, context string, object sandbox.Object) bool {
	names := []string{
		strings.TrimPrefix(object.GetName(), "antrea-mc-"),
		sandbox.Field(object, "spec", "name"),
		sandbox.Field(object, "spec", "clusterID"),
		sandbox.Field(object, "clusterID"),
		object.GetLabels()["kubernetes.io/service-name"],
	}
	memberKinds := []string{"ClusterSet", "Secret", "ConfigMap", "Gateway", "Node", "Pod", "ClusterGroup"}
	isAboutMember := slices.Contains(memberKinds, object.GetKind())
	mentions := func(text string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.Contains(text, name) })
	}
	for _, failure := range result.Errors {
		if failure.Context == context {
			return true
		}
	}
	return slices.ContainsFunc(result.Problems, func(p check.Problem) bool {
		blames := mentions(p.Name+" "+p.Message) || isAboutMember && p.Cluster == context
		return blames && p.Severity == check.SeverityProblem
	})
}

// causes has each error, and each problem as "severity reason cluster", sorted.
func causes(result *check.Result) (causes []string) {
	for _, failure := range result.Errors {
		causes = append(causes, "error "+failure.String())
	}
	for _, problem := range result.Problems {
		causes = append(causes, fmt.Sprint(problem.Severity, " ", problem.Reason, " ", problem.Cluster))
	}
	slices.Sort(causes)
	return causes
}
