package protometa_test

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"

	"github.com/multicluster-gc/mcgc/internal/protometa"
)

var objects = []metav1.ObjectMeta{
	{Namespace: "shop", Name: "web", UID: "1", Labels: map[string]string{"app": "web"}},
	{Name: "longer-than-a-buffer", Annotations: map[string]string{"a": strings.Repeat("x", 5000)}},
	{Name: "last"},
}

// encode does it as an API server does.
func encode(t *testing.T, object runtime.Object) []byte {
	t.Helper()
	encoded, err := runtime.Encode(protobuf.NewSerializer(nil, nil), object)
	require.NoError(t, err)
	return encoded
}

func listOf(t *testing.T, objects []metav1.ObjectMeta) []byte {
	t.Helper()
	list := &metav1.PartialObjectMetadataList{
		TypeMeta: metav1.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: "PartialObjectMetadataList"},
		ListMeta: metav1.ListMeta{ResourceVersion: "7", Continue: "more"},
	}
	for _, object := range objects {
		list.Items = append(list.Items, metav1.PartialObjectMetadata{ObjectMeta: object})
	}
	return encode(t, list)
}

func readList(reply io.Reader) (list metav1.ListMeta, visited []metav1.ObjectMeta, err error) {
	visit := func(object *metav1.ObjectMeta) { visited = append(visited, *object) }
	list, err = protometa.ReadList(bufio.NewReader(reply), visit)
	return list, visited, err
}

func TestReadList(t *testing.T) {
	for _, want := range [][]metav1.ObjectMeta{objects, nil} {
		reply := listOf(t, want)
		assert.True(t, protometa.IsList(bufio.NewReader(bytes.NewReader(reply))))

		list, visited, err := readList(iotest.OneByteReader(bytes.NewReader(reply)))
		require.NoError(t, err)
		assert.Equal(t, metav1.ListMeta{ResourceVersion: "7", Continue: "more"}, list)
		assert.Equal(t, want, visited)
	}
	assert.False(t, protometa.IsList(bufio.NewReader(strings.NewReader(`{"items":[]}`))))
}

// A list that lacked an object would pass for proof that the object is gone.
func TestListThatIsCutShortNeverPassesForWhole(t *testing.T) {
	reply := listOf(t, objects)
	broken := errors.New("the connection broke")
	for length := range len(reply) {
		list, visited, err := readList(bytes.NewReader(reply[:length]))
		if err == nil && list.ResourceVersion != "" {
			require.Equal(t, objects, visited, "cut at %d", length)
		}

		_, _, err = readList(io.MultiReader(bytes.NewReader(reply[:length]), iotest.ErrReader(broken)))
		require.ErrorIs(t, err, broken, "broken at %d", length)
	}
}

func TestEvents(t *testing.T) {
	var stream bytes.Buffer
	frames := protobuf.LengthDelimitedFramer.NewFrameWriter(&stream)
	for _, object := range objects {
		full := &metav1.PartialObjectMetadata{ObjectMeta: object}
		event := metav1.WatchEvent{Type: "ADDED", Object: runtime.RawExtension{Raw: encode(t, full)}}
		frame, err := event.Marshal()
		require.NoError(t, err)
		_, err = frames.Write(frame)
		require.NoError(t, err)
	}

	buffered := bufio.NewReader(&stream)
	inProtobuf, err := protometa.IsWatch(buffered)
	require.NoError(t, err)
	require.True(t, inProtobuf)

	next := protometa.Events(buffered)
	for _, want := range objects {
		var event metav1.WatchEvent
		require.NoError(t, next(&event))
		var full metav1.PartialObjectMetadata
		require.NoError(t, protometa.Unmarshal(event.Object.Raw, &full))
		assert.Equal(t, "ADDED", event.Type)
		assert.Equal(t, want, full.ObjectMeta)
	}
	assert.ErrorIs(t, next(&metav1.WatchEvent{}), io.EOF)
}

func TestWatchInJSONOrWithNoEvent(t *testing.T) {
	inProtobuf, err := protometa.IsWatch(bufio.NewReader(strings.NewReader(`{"type":"ADDED"}`)))
	require.NoError(t, err)
	assert.False(t, inProtobuf)

	_, err = protometa.IsWatch(bufio.NewReader(strings.NewReader("")))
	assert.ErrorIs(t, err, io.EOF)
}
