package kube

import (
	"bufio"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
	"github.com/multicluster-gc/mcgc/internal/protometa"
)

// acceptMetadata asks for the metadata alone, as the kind that it names.
// It prefers protobuf, which is several times cheaper at both ends.
func acceptMetadata(kind string) string {
	as := ";as=" + kind + ";g=meta.k8s.io;v=v1,"
	return runtime.ContentTypeProtobuf + as + runtime.ContentTypeJSON + as + runtime.ContentTypeJSON
}

// eventReader decodes one stream of a watch, in the format that the server has chosen.
type eventReader struct {
	next func(*metav1.WatchEvent) error
	// record decodes the object of an event, and status that of an error.
	record func(raw []byte) (Object, error)
	status func(raw []byte, into *metav1.Status) error
}

func (c *Collection) readEvents(stream io.Reader) (eventReader, error) {
	if c.FromMetadata == nil {
		return c.eventsInJSON(stream), nil
	}
	buffered := bufio.NewReader(stream)
	inProtobuf, err := protometa.IsWatch(buffered)
	if inProtobuf {
		return c.eventsInProtobuf(buffered), nil
	}
	return c.eventsInJSON(buffered), err
}

func (c *Collection) eventsInJSON(stream io.Reader) eventReader {
	events := fastjson.NewStream(stream)
	return eventReader{
		next:   func(into *metav1.WatchEvent) error { return fastjson.Next(events, into) },
		record: c.decode,
		status: fastjson.Unmarshal[metav1.Status],
	}
}

func (c *Collection) eventsInProtobuf(stream io.Reader) eventReader {
	return eventReader{
		next: protometa.Events(stream),
		record: func(raw []byte) (Object, error) {
			var full metav1.PartialObjectMetadata
			if err := protometa.Unmarshal(raw, &full); err != nil {
				return nil, err
			}
			return c.recordOf(&full.ObjectMeta), nil
		},
		status: func(raw []byte, into *metav1.Status) error { return protometa.Unmarshal(raw, into) },
	}
}
