package protometa

import (
	"bufio"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/client-go/kubernetes/scheme"
)

var (
	eventDecoder  = protobuf.NewRawSerializer(scheme.Scheme, scheme.Scheme)
	objectDecoder = protobuf.NewSerializer(scheme.Scheme, scheme.Scheme)
)

// IsWatch waits for the stream's first byte, and reports whether it is in protobuf. It consumes nothing.
// Each event then begins with its length in four bytes, of which the first is zero.
func IsWatch(stream *bufio.Reader) (bool, error) {
	start, err := stream.Peek(1)
	return err == nil && start[0] == 0, err
}

// Events returns a function that decodes the stream's next event. After the last one it returns io.EOF.
func Events(stream io.Reader) func(into *metav1.WatchEvent) error {
	frames := protobuf.LengthDelimitedFramer.NewFrameReader(io.NopCloser(stream))
	decoder := streaming.NewDecoder(frames, eventDecoder)
	return func(into *metav1.WatchEvent) error {
		_, _, err := decoder.Decode(nil, into)
		return err
	}
}

// Unmarshal decodes the object in an event.
func Unmarshal(raw []byte, into runtime.Object) error {
	_, _, err := objectDecoder.Decode(raw, nil, into)
	return err
}
