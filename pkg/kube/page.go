package kube

import (
	"cmp"
	"io"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
)

// pageReader visits the objects in one reply to a list as they arrive, so that the reply is never held whole.
type pageReader struct {
	accept string
	read   func(reply io.Reader) (metav1.ListMeta, error)
	// sawObject is set once any page has had one.
	sawObject bool
}

// wholeObjects visits the JSON of each object.
func wholeObjects(visit func(raw []byte) error) *pageReader {
	reader := &pageReader{accept: runtime.ContentTypeJSON}
	reader.read = func(reply io.Reader) (metav1.ListMeta, error) {
		var list struct {
			Metadata metav1.ListMeta `json:"metadata"`
			Items    fastjson.Each   `json:"items"`
		}
		var visitErr error // the decoder would add words of its own to it
		list.Items = func(raw []byte) error {
			reader.sawObject = true
			visitErr = visit(slices.Clone(raw)) // a library user's Decode may keep the bytes
			return visitErr
		}
		err := fastjson.Read(reply, &list)
		return list.Metadata, cmp.Or(visitErr, err)
	}
	return reader
}

// metadataOnly visits the metadata of each object.
func metadataOnly(visit func(*metav1.ObjectMeta)) *pageReader {
	reader := wholeObjects(func(raw []byte) error {
		var object metav1.PartialObjectMetadata
		if err := fastjson.Unmarshal(raw, &object); err != nil {
			return err
		}
		visit(&object.ObjectMeta)
		return nil
	})
	reader.accept = acceptMetadata("PartialObjectMetadataList")
	return reader
}

// acceptMetadata asks for the metadata alone, as the kind that it names, or else for the whole object.
func acceptMetadata(kind string) string {
	return runtime.ContentTypeJSON + ";as=" + kind + ";g=meta.k8s.io;v=v1," + runtime.ContentTypeJSON
}
