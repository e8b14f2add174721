// Package kube is mcgc's connection to an API server: paged lists and watches
// that decode into small records, conditional writes, the server's clock, and
// errors that say what to do.
package kube

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
)

// UserAgent is also the field manager of all that mcgc writes.
const UserAgent = "mcgc"

// Cluster is one API server, reached with one set of credentials.
type Cluster struct {
	// Name is what reports and errors call the cluster. It is empty while its role is unknown.
	Name string
	// Server is the address, without any password.
	Server string
	// credentials says where the credentials came from, for error messages.
	credentials string
	// Revisions may be replaced by that of an earlier connection to the same server, before the first request.
	Revisions *Revisions
	// PageSize, if set before the first request, replaces the default.
	// Larger pages are faster, and take more of the server's memory.
	PageSize int64
	// RequestTimeout, if set before the first request, replaces the default. Connect takes it from the
	// configuration's Timeout. It limits the opening of a watch, but not the watch.
	// For a list, it limits each wait for more of the reply.
	RequestTimeout time.Duration

	client  *rest.RESTClient
	mode    Mode
	clock   serverClock
	release serverVersion
	faults  atomic.Uint64

	mu       sync.Mutex
	versions map[string]string // by Resource.String; an entry goes at the first 404
}

// Connect prepares a client that may write, and sends no request. The name and the words for
// where the credentials came from are for messages.
func Connect(name, credentials string, config *rest.Config) (*Cluster, error) {
	return ReadWrite().Connect(name, credentials, config)
}

// Connect is like the function of that name, for a client that writes only as the mode allows.
func (m Mode) Connect(name, credentials string, config *rest.Config) (*Cluster, error) {
	if config == nil {
		return nil, fmt.Errorf("there is no configuration for the %s cluster", name)
	}
	cluster := &Cluster{
		Name:        name,
		credentials: credentials,
		Revisions:   &Revisions{},
		mode:        m,
		versions:    map[string]string{},
	}

	config = rest.CopyConfig(config)
	cluster.RequestTimeout = max(config.Timeout, 0)
	config.Timeout = 0 // client-go would end each watch after it
	config.UserAgent = UserAgent
	config.NegotiatedSerializer = scheme.Codecs.WithoutConversion()
	config.QPS = -1                           // --concurrency and --qps pace the deletes; the rest is a few lists
	config.WarningHandler = rest.NoWarnings{} // or every Endpoints request would log a deprecation
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return writeGuard{m, timeoutStarter{cluster.clock.observe(next)}}
	})

	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("cannot set up a client for the %s: %w; check %s", cluster.title(), err, credentials)
	}
	address := client.Get().AbsPath().URL()
	cluster.client = client
	server := url.URL{Scheme: address.Scheme, Host: address.Host, Path: strings.TrimSuffix(address.Path, "/")}
	cluster.Server = server.String()
	return cluster, nil
}

// title follows "the" in a message.
func (c *Cluster) title() string { return strings.TrimSpace(c.Name + " cluster") }

// Now is the server's time, or the zero time if no reply has carried it yet.
func (c *Cluster) Now() time.Time { return c.clock.now() }

// Faults counts the requests that have failed, other than for the state of their object.
func (c *Cluster) Faults() uint64 { return c.faults.Load() }

// version asks discovery which of the resource's versions is served.
func (c *Cluster) version(ctx context.Context, resource Resource) (string, error) {
	if resource.Group == "" {
		return resource.Versions[0], nil
	}
	c.mu.Lock()
	version, known := c.versions[resource.String()]
	c.mu.Unlock()
	if known {
		return version, nil
	}

	isResource := func(r metav1.APIResource) bool { return r.Name == resource.Plural }
	for _, version := range resource.Versions {
		var served metav1.APIResourceList
		err := GetPath(ctx, c, &served, "/apis", resource.Group, version)
		if err != nil && !apierrors.IsNotFound(err) {
			return "", err
		}
		if slices.ContainsFunc(served.APIResources, isResource) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.versions[resource.String()] = version
			return version, nil
		}
	}
	return "", ErrNotServed
}

// ServedVersion is the version of the resource in which the collection is read and written.
func (c *Collection) ServedVersion(ctx context.Context) (string, error) {
	return c.Cluster.version(ctx, c.Resource)
}

// Rediscover has the next request ask again which version is served.
func (c *Collection) Rediscover() {
	c.Cluster.mu.Lock()
	defer c.Cluster.mu.Unlock()
	delete(c.Cluster.versions, c.String())
}

// GetPath decodes the JSON at a path that is no resource's, such as /version.
func GetPath[T any](ctx context.Context, cluster *Cluster, into *T, path ...string) error {
	body, err := cluster.send(ctx, cluster.client.Get().AbsPath(path...))
	if err != nil {
		return err
	}
	return fastjson.Unmarshal(body, into)
}
