package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"
)

const defaultPageSize = 500

// Freshness is how old a list may be.
type Freshness bool

const (
	// Current has every write that was acknowledged before the list began.
	Current Freshness = true
	// Recent may come from the server's own cache, which is several times faster.
	Recent Freshness = false
)

// List visits every record in one snapshot, and returns the snapshot's resource
// version. If it fails, what it visited proves nothing.
func (c *Collection) List(ctx context.Context, freshness Freshness, visit func(Object)) (string, error) {
	return c.listJSON(ctx, freshness, c.MetadataOnly, func(raw []byte) error {
		object, err := c.decode(raw)
		if err == nil && c.wants(object) {
			visit(object)
		}
		return err
	})
}

func (c *Collection) listJSON(ctx context.Context, freshness Freshness, metadataOnly bool, visit func(raw []byte) error) (string, error) {
	var revision string
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		if freshness == Recent && options.Continue == "" { // the usual "0" would have the server ignore the page size
			options.ResourceVersion, options.ResourceVersionMatch = "1", metav1.ResourceVersionMatchNotOlderThan
		}
		page, err := c.page(ctx, options, metadataOnly)
		if err == nil {
			revision = page.ResourceVersion
		}
		return page, err
	})
	pages.PageSize = cmp.Or(c.PageSize, defaultPageSize)
	pages.PageBufferSize = 0 // one page is fetched while another is decoded

	empty := true
	err := pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		empty = false
		return visit(item.(*runtime.Unknown).Raw)
	})
	if err == nil && empty && c.NeedsNamespace {
		err = c.checkNamespace(ctx)
	}
	if err != nil {
		return "", c.explain("list", c.Namespace, "", err)
	}
	return revision, nil
}

func (c *Collection) page(ctx context.Context, options metav1.ListOptions, metadataOnly bool) (*page, error) {
	request, err := c.query(ctx, options)
	if err != nil {
		return nil, err
	}
	if metadataOnly {
		acceptMetadata(request, "PartialObjectMetadataList")
	}
	var floor string
	if consistent := options.ResourceVersion == "" && options.Continue == ""; consistent {
		floor = c.Cluster.History.latestOf(c.Resource)
	}
	page := &page{}
	if err := decodeReply(ctx, c.Cluster, request, page); err != nil {
		return nil, err
	}
	if page.ResourceVersion == "" {
		return nil, errors.New("the reply is not a Kubernetes list")
	}
	if options.Continue == "" {
		c.Cluster.History.note(c.Resource, page.ResourceVersion, floor)
	}
	return page, nil
}

// currentRevision costs a list of one object's metadata.
func (c *Collection) currentRevision(ctx context.Context) (string, error) {
	page, err := c.page(ctx, metav1.ListOptions{Limit: 1}, true)
	if err != nil {
		return "", err
	}
	return page.ResourceVersion, nil
}

// page is a list whose items stay JSON.
type page struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []runtime.Unknown `json:"items"`
}

// DeepCopyObject is here for the pager's sake, which never calls it.
func (p *page) DeepCopyObject() runtime.Object { return new(*p) }

func (c *Collection) checkNamespace(ctx context.Context) error {
	_, err := c.Cluster.send(ctx, c.Cluster.client.Get().AbsPath("/api/v1").Resource("namespaces").Name(c.Namespace))
	switch {
	case apierrors.IsNotFound(err):
		return ErrNoNamespace
	case apierrors.IsForbidden(err):
		return nil // the right to list came from a Role, and that lives in the namespace
	}
	return err
}

func (c *Collection) query(ctx context.Context, options metav1.ListOptions) (*rest.Request, error) {
	request, err := c.request(ctx, http.MethodGet, c.Namespace)
	if err != nil {
		return nil, err
	}
	options.LabelSelector = c.Selector
	if c.Only != "" {
		options.FieldSelector = fields.OneTermEqualSelector(metav1.ObjectNameField, c.Only).String()
	}
	return request.SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion), nil
}

func acceptMetadata(request *rest.Request, kind string) {
	request.SetHeader("Accept", "application/json;as="+kind+";g=meta.k8s.io;v=v1,application/json")
}

func (c *Collection) decode(raw []byte) (Object, error) {
	object, err := c.Decode(raw)
	if err != nil {
		return nil, fmt.Errorf("a %s does not decode: %w", c.Kind, err)
	}
	object.Metadata().Collection = c
	return object, nil
}

func (c *Collection) wants(object Object) bool { return c.Filter == nil || c.Filter(object) }
