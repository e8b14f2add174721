package fake

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
)

// NoSchema, as a PolicySchema, has the server refuse to show its OpenAPI document.
const NoSchema = "none"

const openAPIDocument = `{"components": {"schemas": {"policy": {
	"x-kubernetes-group-version-kind": [
		{"group": "crd.antrea.io", "version": "v1beta1", "kind": "ClusterNetworkPolicy"}],
	"properties": {"spec": %s}}}}}`

// serveDiscovery answers the requests that are about the server itself.
func (s *Server) serveDiscovery(w http.ResponseWriter, path string) {
	switch {
	case path == "/version":
		reply(w, http.StatusOK, version.Info{GitVersion: cmp.Or(s.Kubernetes, "v1.34.3")})
	case !strings.HasPrefix(path, "/openapi/"):
		reply(w, http.StatusOK, s.servedKinds())
	case s.PolicySchema == NoSchema:
		Fail(w, Forbidden)
	default:
		spec := cmp.Or(s.PolicySchema, `{"x-kubernetes-preserve-unknown-fields": true}`)
		reply(w, http.StatusOK, json.RawMessage(fmt.Sprintf(openAPIDocument, spec)))
	}
}

func (s *Server) servedKinds() (served metav1.APIResourceList) {
	for plural, kind := range kinds {
		if !slices.Contains(s.Unserved, kind) {
			served.APIResources = append(served.APIResources, metav1.APIResource{Name: plural})
		}
	}
	return served
}
