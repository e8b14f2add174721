package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// With merges YAML into the object, as a merge patch would.
func With(object Object, body string) Object {
	patch, patchErr := yaml.YAMLToJSON([]byte(body))
	whole, wholeErr := object.MarshalJSON()
	merged, err := jsonpatch.MergePatch(whole, patch)
	err = errors.Join(patchErr, wholeErr, err, object.UnmarshalJSON(merged))
	if err != nil {
		panic(err)
	}
	return object
}

// JSON returns a field of an object, which may be nil. The path has dots between its parts.
func JSON(object Object, path string) string {
	if object == nil {
		return "absent"
	}
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, strings.Split(path, ".")...)
	text, _ := json.Marshal(value) // it was decoded from JSON
	return string(text)
}

// Subsets is YAML for a field of that name, with a subset on port 80 for each address.
func Subsets(addresses ...string) string {
	var subsets []string
	for _, address := range addresses {
		subsets = append(subsets, fmt.Sprintf("{addresses: [{ip: %s}], ports: [{port: 80, protocol: TCP}]}", address))
	}
	return "subsets: [" + strings.Join(subsets, ", ") + "]"
}

// Serving gives addresses to Endpoints, or to their export or import.
func Serving(object Object, addresses ...string) Object {
	if object.GetKind() == "Endpoints" {
		return With(object, Subsets(addresses...))
	}
	return With(object, "spec: {endpoints: {"+Subsets(addresses...)+"}}")
}

// Annotated adds an annotation.
func Annotated(object Object, key, value string) Object {
	object.SetAnnotations(with(object.GetAnnotations(), key, value))
	return object
}

// Labelled adds a label.
func Labelled(object Object, key, value string) Object {
	object.SetLabels(with(object.GetLabels(), key, value))
	return object
}

func with(entries map[string]string, key, value string) map[string]string {
	if entries == nil {
		entries = map[string]string{}
	}
	entries[key] = value
	return entries
}

// Finalized sets the finalizers.
func Finalized(object Object, finalizers ...string) Object {
	object.SetFinalizers(finalizers)
	return object
}

// In moves an object to a namespace.
func In(namespace string, object Object) Object {
	object.SetNamespace(namespace)
	return object
}

// Name is an object's kind, namespace and name.
func Name(object Object) string {
	return object.GetKind() + " " + strings.TrimPrefix(object.GetNamespace()+"/"+object.GetName(), "/")
}

// Names returns the objects' names, sorted.
func Names(objects []Object) []string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = Name(object)
	}
	slices.Sort(names)
	return names
}

// Field returns a string field of an object, or "".
func Field(object Object, path ...string) string {
	value, _, _ := unstructured.NestedString(object.Object, path...)
	return value
}

// Ready reports whether a ClusterSet's first condition is True.
func Ready(set Object) bool {
	conditions, _, _ := unstructured.NestedSlice(set.Object, "status", "conditions")
	return len(conditions) > 0 && conditions[0].(map[string]any)["status"] == "True"
}

// Terminating reports whether the object is deleted and waits for something.
func Terminating(object Object) bool { return object.GetDeletionTimestamp() != nil }
