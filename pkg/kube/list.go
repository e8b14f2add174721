package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"
)

// Each page costs the server a round to etcd, and mcgc the memory to hold it.
const (
	defaultPageSize = 500
	// metadataPageSize can be larger, since metadata is a small part of an object.
	metadataPageSize = 2000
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
	offer := func(object Object) {
		object.Metadata().Collection = c
		if c.wants(object) {
			visit(object)
		}
	}
	if c.FromMetadata != nil {
		return c.eachItem(ctx, freshness, metadataPageSize, c.metadataPage, func(item runtime.Object) error {
			offer(c.FromMetadata(&item.(*metav1.PartialObjectMetadata).ObjectMeta))
			return nil
		})
	}
	return c.listJSON(ctx, freshness, func(raw []byte) error {
		object, err := c.decode(raw)
		if err == nil {
			offer(object)
		}
		return err
	})
}

// ListChanges is a current List that reads only the metadata of the objects for
// which known returns a record, and so is several times faster if few have changed.
func (c *Collection) ListChanges(ctx context.Context, known func(*Meta) Object, visit func(Object)) (string, error) {
	var changed []*Meta
	revision, err := c.eachItem(ctx, Current, metadataPageSize, c.metadataPage, func(item runtime.Object) error {
		meta := MetaOf(&item.(*metav1.PartialObjectMetadata).ObjectMeta)
		if object := known(&meta); object != nil {
			visit(object)
		} else {
			changed = append(changed, &meta)
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return revision, c.ReadWhole(ctx, changed, func(_ *Meta, raw []byte) error {
		object, err := c.decode(raw)
		if err == nil && c.wants(object) {
			visit(object)
		}
		return err
	})
}

func (c *Collection) listJSON(ctx context.Context, freshness Freshness, visit func(raw []byte) error) (string, error) {
	return c.eachItem(ctx, freshness, defaultPageSize, c.wholePage, func(item runtime.Object) error {
		return visit(item.(*runtime.Unknown).Raw)
	})
}

// page is one reply to a list.
type page interface {
	runtime.Object
	metav1.ListInterface
}

type pageReader func(context.Context, *rest.Request) (page, error)

func (c *Collection) eachItem(
	ctx context.Context,
	freshness Freshness,
	pageSize int64,
	read pageReader,
	visit func(runtime.Object) error,
) (string, error) {
	var revision string
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		if freshness == Recent && options.Continue == "" {
			// The usual "0" would have the server ignore the page size.
			options.ResourceVersion = "1"
			options.ResourceVersionMatch = metav1.ResourceVersionMatchNotOlderThan
		}
		page, err := c.page(ctx, options, read)
		if err == nil {
			revision = page.GetResourceVersion()
		}
		return page, err
	})
	pages.PageSize = cmp.Or(c.PageSize, c.Cluster.PageSize, pageSize)
	pages.PageBufferSize = 0 // one page is fetched while another is decoded

	empty := true
	err := pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		empty = false
		return visit(item)
	})
	if err == nil && empty && c.NeedsNamespace {
		err = c.checkNamespace(ctx)
	}
	if err != nil {
		return "", c.explain("list", c.Namespace, "", err)
	}
	return revision, nil
}

func (c *Collection) page(ctx context.Context, options metav1.ListOptions, read pageReader) (page, error) {
	request, err := c.query(ctx, options)
	if err != nil {
		return nil, err
	}
	var floor string
	consistent := options.ResourceVersion == "" && options.Continue == ""
	if consistent {
		floor = c.Cluster.History.latestOf(c.Resource)
	}
	page, err := read(ctx, request)
	switch {
	case err != nil:
		return nil, err
	case page.GetResourceVersion() == "":
		return nil, errors.New("the reply is not a Kubernetes list")
	case options.Continue == "":
		c.Cluster.History.note(c.Resource, page.GetResourceVersion(), floor)
	}
	return page, nil
}

// currentRevision costs a list of one object's metadata.
func (c *Collection) currentRevision(ctx context.Context) (string, error) {
	page, err := c.page(ctx, metav1.ListOptions{Limit: 1}, c.metadataPage)
	if err != nil {
		return "", err
	}
	return page.GetResourceVersion(), nil
}

// rawList is a list whose items stay JSON.
type rawList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []runtime.Unknown `json:"items"`
}

// DeepCopyObject is here for the pager's sake, which never calls it.
func (l *rawList) DeepCopyObject() runtime.Object { return new(*l) }

func (c *Collection) wholePage(ctx context.Context, request *rest.Request) (page, error) {
	list := &rawList{}
	return list, decodeReply(ctx, c.Cluster, request, list)
}

var protobufDecoder = protobuf.NewSerializer(scheme.Scheme, scheme.Scheme)

// metadataPage asks for protobuf, which is several times cheaper at both ends.
func (c *Collection) metadataPage(ctx context.Context, request *rest.Request) (page, error) {
	const as = ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,"
	request.SetHeader("Accept", runtime.ContentTypeProtobuf+as+runtime.ContentTypeJSON+as+runtime.ContentTypeJSON)
	body, contentType, err := c.Cluster.send(ctx, request)
	list := &metav1.PartialObjectMetadataList{}
	switch {
	case err != nil:
	case strings.HasPrefix(contentType, runtime.ContentTypeProtobuf):
		_, _, err = protobufDecoder.Decode(body, nil, list)
	default:
		err = json.Unmarshal(body, list)
	}
	return list, err
}

func (c *Collection) checkNamespace(ctx context.Context) error {
	request := c.Cluster.client.Get().AbsPath("/api/v1").Resource("namespaces").Name(c.Namespace)
	_, _, err := c.Cluster.send(ctx, request)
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

func (c *Collection) decode(raw []byte) (Object, error) {
	object, err := c.Decode(raw)
	if err != nil {
		return nil, fmt.Errorf("a %s does not decode: %w", c.Kind, err)
	}
	object.Metadata().Collection = c
	return object, nil
}

func (c *Collection) wants(object Object) bool { return c.Filter == nil || c.Filter(object) }
