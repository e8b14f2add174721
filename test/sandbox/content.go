package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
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
	if err = errors.Join(patchErr, wholeErr, err, object.UnmarshalJSON(merged)); err != nil {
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

// PortImport returns the import of a Service that has one TCP port.
func PortImport(namespace, name string, port int) Object {
	return With(Import("ServiceImport", namespace, name), fmt.Sprintf("spec: {serviceImport: {spec: {type: ClusterSetIP, ports: [{port: %d, protocol: TCP}]}}}", port))
}

// Label is the label string of Pods with these labels in a plain namespace.
func Label(namespace, podLabels string) string {
	return "ns:kubernetes.io/metadata.name=" + namespace + "&pod:" + podLabels
}

// Tier returns a Tier.
func Tier(name string) Object {
	return New("crd.antrea.io/v1beta1", "Tier", "", name, "spec: {priority: 100}")
}

// Settings returns the ConfigMap of a member's controller, with that YAML.
func Settings(text string) Object {
	return New("v1", "ConfigMap", MemberNamespace, "antrea-mc-controller-config", fmt.Sprintf("data: {controller_manager_config.yaml: %q}", text))
}
