package fake

import (
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

// kinds has the kind of each resource that the server knows.
var kinds = map[string]string{
	"memberclusterannounces": "MemberClusterAnnounce",
	"resourceexports":        "ResourceExport",
	"resourceimports":        "ResourceImport",
	"clustersets":            "ClusterSet",
	"clusterclaims":          "ClusterClaim",
	"clusterinfoimports":     "ClusterInfoImport",
	"gateways":               "Gateway",
	"labelidentities":        "LabelIdentity",
	"clusternetworkpolicies": "ClusterNetworkPolicy",
	"serviceexports":         "ServiceExport",
	"serviceimports":         "ServiceImport",
	"services":               "Service",
	"endpoints":              "Endpoints",
	"pods":                   "Pod",
	"namespaces":             "Namespace",
	"configmaps":             "ConfigMap",
	"secrets":                "Secret",
	"endpointslices":         "EndpointSlice",
	"events":                 "Event",
	"nodes":                  "Node",
	"serviceaccounts":        "ServiceAccount",
	"tiers":                  "Tier",
}

// Request is one request to a server. Name is empty for a list and a watch. A
// list of one item, which only asks for the revision, has the verb "probe". A create
// in a dry run has the verb "try".
type Request struct {
	Verb, Kind, Namespace, Name string
	// WritesRecord is set for a write to the history, a member's memory or its counter.
	WritesRecord bool

	labels labels.Selector
	fields fields.Selector
}

func (r Request) selects(o Object) bool {
	inNamespace := r.Namespace == "" || r.Namespace == o.Namespace
	if o.Kind != r.Kind || !inNamespace {
		return false
	}
	if r.labels == nil {
		return true
	}
	return r.labels.Matches(labels.Set(o.Labels)) && r.fields.Matches(fields.Set{"metadata.name": o.Name})
}

func isRecord(name string) bool {
	return strings.HasPrefix(name, "mcgc-history-") || strings.HasPrefix(name, "mcgc-member-memory.")
}

// isCreate is also true of a create in a dry run.
func (r Request) isCreate() bool { return r.Verb == "create" || r.Verb == "try" }

// requestBody is the body of a create, a delete, or a merge patch.
type requestBody struct {
	Object
	raw           []byte
	Preconditions struct {
		UID             types.UID `json:"uid"`
		ResourceVersion string    `json:"resourceVersion"`
	} `json:"preconditions"`
}

// parse reads a path of the form /apis/GROUP/VERSION[/namespaces/NAMESPACE]/RESOURCE[/NAME].
// For a discovery request, it returns no verb.
func parse(r *http.Request) (request Request, err error) {
	path := strings.Split(strings.Replace(r.URL.Path, "/api/", "/apis/core/", 1), "/")
	if len(path) <= 4 || path[1] == "openapi" {
		return request, nil
	}
	path = path[4:]
	if len(path) > 2 {
		request.Namespace = path[1]
		path = path[2:]
	}
	request.Verb = verbOf(r, len(path) > 1)
	request.Kind = kinds[path[0]]
	request.Name = strings.Join(path[1:], "")
	request.labels, err = labels.Parse(r.URL.Query().Get("labelSelector"))
	if err != nil {
		return request, err
	}
	request.fields, err = fields.ParseSelector(r.URL.Query().Get("fieldSelector"))
	return request, err
}

func verbOf(r *http.Request, named bool) string {
	switch {
	case r.URL.Query().Has("dryRun"):
		return "try"
	case r.Method == http.MethodPost:
		return "create"
	case r.URL.Query().Has("watch"):
		return "watch"
	case r.URL.Query().Get("limit") == "1":
		return "probe"
	case !named:
		return "list"
	}
	return strings.ToLower(r.Method)
}
