package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"
)

// The size of a page bounds the memory that the server needs for it.
const (
	defaultPageSize = 500
	// metadataPageSize can be larger, since metadata is a small part of an object.
	metadataPageSize = 2000
	// changesPageSize lets most proofs do with one page. A recent server answers that from its cache,
	// but often reads later pages from etcd, at five times the cost.
	changesPageSize = 25_000
)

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
	reader := wholeObjects(c.decodeFor(visit))
	if c.MetadataOnly {
		reader.accept = acceptMetadata("PartialObjectMetadataList")
		return c.readPages(ctx, freshness, metadataPageSize, reader)
	}
	return c.readPages(ctx, freshness, defaultPageSize, reader)
}

// decodeFor returns a function that passes on the record of an object, if the collection wants it.
func (c *Collection) decodeFor(visit func(Object)) func(raw []byte) error {
	return func(raw []byte) error {
		object, err := c.decode(raw)
		if err == nil && c.wants(object) {
			visit(object)
		}
		return err
	}
}

// ListChanges is a current List that reads only the metadata of the objects for
// which known returns a record, and so is several times faster if few have changed.
func (c *Collection) ListChanges(ctx context.Context, known func(*Meta) Object, visit func(Object)) (string, error) {
	var changed []*Meta
	revision, err := c.readPages(ctx, Current, changesPageSize, metadataOnly(func(full *metav1.ObjectMeta) {
		if c.MayPass != nil && !c.MayPass(full) {
			return
		}
		meta := MetaOf(full)
		if object := known(&meta); object != nil {
			visit(object)
		} else {
			changed = append(changed, &meta)
		}
	}))
	if err != nil {
		return "", err
	}
	offer := c.decodeFor(visit)
	return revision, c.ReadWhole(ctx, changed, func(_ *Meta, raw []byte) error { return offer(raw) })
}

func (c *Collection) readPages(
	ctx context.Context, freshness Freshness, pageSize int64, reader *pageReader,
) (revision string, err error) {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		hasLargeObjects := c.PageSize != 0
		if freshness == Recent && options.Continue == "" && !hasLargeObjects {
			// As for an informer, the server answers from its cache, in one page whatever the limit.
			options.ResourceVersion = "0"
		}
		page, err := c.readPage(ctx, options, reader)
		revision = page.ResourceVersion
		// The reader has had the objects, so the pager learns only where to go on.
		return &metav1.List{ListMeta: page}, err
	})
	pages.PageSize = cmp.Or(c.PageSize, c.Cluster.PageSize, pageSize)
	pages.FullListIfExpired = false // the reader would get some objects twice

	_, _, err = pages.List(ctx, metav1.ListOptions{})
	if err == nil && !reader.sawObject && c.NeedsNamespace {
		err = c.checkNamespace(ctx)
	}
	if err != nil {
		return "", c.explain("list", c.Namespace, "", err)
	}
	return revision, nil
}

func (c *Collection) readPage(
	ctx context.Context, options metav1.ListOptions, reader *pageReader,
) (page metav1.ListMeta, err error) {
	request, err := c.query(ctx, options)
	if err != nil {
		return page, err
	}
	request.SetHeader("Accept", reader.accept)
	var floor string
	consistent := options.ResourceVersion == "" && options.Continue == ""
	if consistent {
		floor = c.Cluster.Revisions.latestOf(c.Resource)
	}

	err = c.Cluster.stream(ctx, request, func(reply io.Reader) (err error) {
		page, err = reader.read(reply)
		return err
	})
	switch {
	case err != nil:
		return page, err
	case page.ResourceVersion == "":
		return page, errors.New("the reply is not a Kubernetes list")
	case options.Continue == "":
		c.Cluster.Revisions.note(c.Resource, page.ResourceVersion, floor)
	}
	return page, nil
}

// currentRevision costs a list of one object's metadata.
func (c *Collection) currentRevision(ctx context.Context) (string, error) {
	page, err := c.readPage(ctx, metav1.ListOptions{Limit: 1}, metadataOnly(func(*metav1.ObjectMeta) {}))
	return page.ResourceVersion, err
}

func (c *Collection) checkNamespace(ctx context.Context) error {
	request := c.Cluster.client.Get().AbsPath("/api/v1").Resource("namespaces").Name(c.Namespace)
	_, err := c.Cluster.send(ctx, request)
	switch {
	case apierrors.IsNotFound(err):
		return errNoNamespace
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

func (c *Collection) decode(raw []byte) (Object, error) {
	object, err := c.Decode(raw)
	if err != nil {
		return nil, fmt.Errorf("a %s does not decode: %w", c.Kind, err)
	}
	object.Metadata().Collection = c
	return object, nil
}

func (c *Collection) wants(object Object) bool { return c.Filter == nil || c.Filter(object) }
