package recorded

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// Cluster answers reads from its objects, as they are at the time. It refuses all else.
type Cluster struct {
	Objects []sandbox.Object
	// Forbidden has the resources that may not be read.
	Forbidden []string
	// SkipRules has the rules that check is not to run on it.
	SkipRules []string
	// PolicySchema is the OpenAPI schema of a policy's spec. Empty keeps every field.
	PolicySchema string

	now time.Time
}

// Find returns the object of that kind and name. It panics if there is none.
func (c *Cluster) Find(kind, name string) sandbox.Object {
	for _, object := range c.Objects {
		if object.GetKind() == kind && object.GetName() == name {
			return object
		}
	}
	panic("the recording has no " + kind + " " + name)
}

// Patch merges YAML into the object of that kind and name.
func (c *Cluster) Patch(kind, name, patch string) { sandbox.With(c.Find(kind, name), patch) }

// Add adds objects.
func (c *Cluster) Add(objects ...sandbox.Object) { c.Objects = append(c.Objects, objects...) }

// Remove removes the objects of a kind that have one of the names, or with no name, all of that kind.
func (c *Cluster) Remove(kind string, names ...string) {
	c.Objects = slices.DeleteFunc(c.Objects, func(object sandbox.Object) bool {
		return object.GetKind() == kind && (len(names) == 0 || slices.Contains(names, object.GetName()))
	})
}

// Edit replaces a text in one file of a ConfigMap. It panics if the file lacks that text.
func (c *Cluster) Edit(configMap, file, old, replacement string) {
	object := c.Find("ConfigMap", configMap)
	text := sandbox.Field(object, "data", file)
	if !strings.Contains(text, old) {
		panic(file + " has no " + old)
	}
	sandbox.With(object, fmt.Sprintf("data: {%s: %q}", file, strings.Replace(text, old, replacement, 1)))
}

const openAPIDocument = `{"components": {"schemas": {"policy": {
	"x-kubernetes-group-version-kind": [
		{"group": "crd.antrea.io", "version": "v1beta1", "kind": "ClusterNetworkPolicy"}],
	"x-kubernetes-preserve-unknown-fields": true,
	"properties": {%s}}}}}`

func (c *Cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Date", c.now.Format(http.TimeFormat))
	w.Header().Set("Content-Type", "application/json")
	answer, refusal := c.answer(r)
	if refusal != nil {
		fake.Fail(w, refusal)
		return
	}
	_ = json.NewEncoder(w).Encode(answer) // a client that has gone needs no answer
}

func (c *Cluster) answer(r *http.Request) (any, *apierrors.StatusError) {
	path := strings.Split(strings.Trim(r.URL.Path, "/"), "/")
	prefixLength := map[string]int{"api": 2, "apis": 3}[path[0]]
	switch {
	case r.Method != http.MethodGet:
		return nil, fake.Forbidden
	case path[0] == "version":
		return version.Info{GitVersion: "v1.34.3"}, nil
	case path[0] == "openapi" && slices.Contains(c.Forbidden, "customresourcedefinitions"):
		return nil, fake.Forbidden
	case path[0] == "openapi" && c.PolicySchema != "":
		return json.RawMessage(fmt.Sprintf(openAPIDocument, `"spec": `+c.PolicySchema)), nil
	case path[0] == "openapi":
		return json.RawMessage(fmt.Sprintf(openAPIDocument, "")), nil
	case prefixLength == 0 || len(path) <= prefixLength:
		return servedResources(), nil
	}

	path = path[prefixLength:]
	namespace := ""
	if path[0] == "namespaces" && len(path) > 2 {
		namespace, path = path[1], path[2:]
	}
	if slices.Contains(c.Forbidden, path[0]) {
		return nil, fake.Forbidden
	}
	found := c.list(path[0], namespace, r)
	if len(path) == 1 {
		return map[string]any{"metadata": metav1.ListMeta{ResourceVersion: "1"}, "items": found}, nil
	}
	for _, object := range found {
		if object.GetName() == path[1] {
			return object, nil
		}
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{Resource: path[0]}, path[1])
}

func (c *Cluster) list(resource, namespace string, r *http.Request) (found []sandbox.Object) {
	byLabels, _ := labels.Parse(r.URL.Query().Get("labelSelector")) // mcgc's own, and so well-formed
	byFields := fields.ParseSelectorOrDie(r.URL.Query().Get("fieldSelector"))
	for _, object := range c.Objects {
		isThere := pluralOf(object.GetKind()) == resource && (namespace == "" || namespace == object.GetNamespace())
		name := fields.Set{"metadata.name": object.GetName()}
		if isThere && byFields.Matches(name) && byLabels.Matches(labels.Set(object.GetLabels())) {
			found = append(found, object)
		}
	}
	return found
}

func servedResources() (served metav1.APIResourceList) {
	for _, kind := range append(slices.Clone(sandbox.Kinds), sandbox.Groups) {
		served.APIResources = append(served.APIResources, metav1.APIResource{Name: pluralOf(kind.Kind)})
	}
	return served
}

func pluralOf(kind string) string {
	if kind == "Gateway" {
		return "gateways" // the guess below takes each y for one that follows a consonant
	}
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
	return plural.Resource
}
