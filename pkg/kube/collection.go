package kube

import (
	"context"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// Resource is a kind of API object.
type Resource struct {
	Kind   string
	Group  string
	Plural string
	// Versions lists the versions that mcgc can read, the preferred one first.
	Versions []string
	// Advice is what errors tell an operator to do.
	Advice Advice
}

// Advice replaces the usual ends of error messages. Each part may be empty.
type Advice struct {
	// Missing is for an unserved resource or a missing namespace.
	Missing string
	// Forbidden is for a refusal by RBAC, and Denied for one by an admission webhook.
	Forbidden, Denied string
	// WebhookDown is for an admission webhook that does not answer.
	WebhookDown string
}

func (r Resource) String() string {
	if r.Group == "" {
		return r.Plural
	}
	return r.Plural + "." + r.Group
}

// Collection is the objects of one resource in one cluster.
type Collection struct {
	Resource
	Cluster *Cluster
	// Namespace is empty for all namespaces, and for a cluster-scoped resource.
	Namespace string
	// Selector is a label selector. It is never built from a cluster's text.
	Selector string
	// Only, if set, narrows the collection to the object of that name.
	Only string
	// PageSize replaces the default for resources whose objects are large.
	PageSize int64
	// Decode turns an object's JSON into its record.
	Decode func(raw []byte) (Object, error)
	// MetadataOnly has the server leave spec and status out of lists and watches, since Decode needs neither.
	MetadataOnly bool
	// Filter, if set, picks the records that are worth remembering.
	Filter func(Object) bool
	// MayPass, if set, is false only of objects that Filter would refuse. ListChanges does not read those.
	MayPass func(*metav1.ObjectMeta) bool
	// KeysOnly says that rules ask only which keys the records provide, so no
	// other change is worth a sweep.
	KeysOnly bool
	// Urgent asks for a sweep at once when the keys that the records provide change.
	Urgent bool
	// Pressing, if set, picks further changes that ask for a sweep at once. Watches call it.
	Pressing func(Object) bool
	// Watched, if set, is told of each change that a cache's watch brings, even of one that no sweep will see.
	Watched func(Object)
	// EmptyIfUnserved is for resources whose absence proves that no object
	// exists. Otherwise listing an unserved resource gives ErrNotServed.
	EmptyIfUnserved bool
	// NeedsNamespace makes a missing Namespace an error. The server itself
	// answers with an empty list, which would look like proof.
	NeedsNamespace bool
}

// Readable reports whether the collection has all that it takes to list it.
func (c *Collection) Readable() bool {
	return Writable(c) && c.Decode != nil
}

// Writable reports whether the collection, which may be nil, has all that it takes to send a request.
func Writable(c *Collection) bool {
	return c != nil && c.Cluster != nil && c.Cluster.client != nil && c.Plural != "" && len(c.Versions) > 0
}

// Core names a resource of the core API group.
func Core(kind, plural string) Resource {
	return Resource{Kind: kind, Plural: plural, Versions: []string{"v1"}}
}

func (c *Collection) request(ctx context.Context, method, namespace string) (*rest.Request, error) {
	version, err := c.Cluster.version(ctx, c.Resource)
	if err != nil {
		return nil, err
	}
	request := c.Cluster.client.Verb(method).AbsPath("/apis", c.Group, version)
	if c.Group == "" {
		request.AbsPath("/api", version)
	}
	if method != http.MethodGet {
		// The caller retries a write, once it has checked that it still wants to.
		request.MaxRetries(0).SetHeader("Content-Type", "application/json")
	}
	return request.NamespaceIfScoped(namespace, namespace != "").Resource(c.Plural), nil
}
