//go:build install

package install_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// rendered has objects by their sandbox.Name.
type rendered map[string]sandbox.Object

// parse reads what helm or kustomize printed, and opens Lists as kubectl does.
func parse(t *testing.T, text string) rendered {
	t.Helper()
	documents, err := sandbox.Decode([]byte(text))
	require.NoError(t, err)
	objects := rendered{}
	keep := func(item runtime.Object) error {
		name := sandbox.Name(item.(sandbox.Object))
		require.NotContains(t, objects, name)
		objects[name] = item.(sandbox.Object)
		return nil
	}
	for _, document := range documents {
		if document.IsList() {
			require.NoError(t, document.EachListItem(keep))
		} else {
			require.NoError(t, keep(document))
		}
	}
	return objects
}

// as decodes an object, and fails on a field that its type does not have.
func as[T any](t *testing.T, object sandbox.Object) (typed T) {
	t.Helper()
	require.NotNil(t, object)
	err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, &typed, true)
	require.NoError(t, err)
	return typed
}

// rights lists all that the Roles and ClusterRoles allow, in the form "get secrets/token in kube-system".
func (r rendered) rights(t *testing.T) (rights []string) {
	t.Helper()
	for _, object := range r {
		if !strings.HasSuffix(object.GetKind(), "Role") {
			continue
		}
		for _, rule := range as[rbacv1.Role](t, object).Rules {
			for _, resource := range rule.Resources {
				for _, verb := range rule.Verbs {
					what := strings.Join(append([]string{resource}, rule.ResourceNames...), "/")
					right := fmt.Sprintf("%s %s in %s", verb, what, object.GetNamespace())
					rights = append(rights, strings.TrimSuffix(right, " in "))
				}
			}
		}
	}
	slices.Sort(rights)
	return rights
}

func (c cluster) deployment(t *testing.T, name string) (deployment appsv1.Deployment) {
	t.Helper()
	require.NoError(t, c.Get(t.Context(), client.ObjectKey{Namespace: "mcgc-system", Name: name}, &deployment))
	return deployment
}

// workload returns the Pod of the one Deployment, Job or CronJob.
func (r rendered) workload(t *testing.T) corev1.PodSpec {
	t.Helper()
	var pods []corev1.PodSpec
	for _, object := range r {
		switch object.GetKind() {
		case "Deployment":
			pods = append(pods, as[appsv1.Deployment](t, object).Spec.Template.Spec)
		case "Job":
			pods = append(pods, as[batchv1.Job](t, object).Spec.Template.Spec)
		case "CronJob":
			pods = append(pods, as[batchv1.CronJob](t, object).Spec.JobTemplate.Spec.Template.Spec)
		}
	}
	require.Len(t, pods, 1)
	return pods[0]
}
