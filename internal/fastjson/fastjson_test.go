package fastjson_test

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
)

func TestUnmarshalAgreesWithTheStandardLibrary(t *testing.T) {
	cases := map[string]string{
		"types with their own decoding": `{"metadata":{"creationTimestamp":"2026-01-02T03:04:05Z"},
			"spec":{"ports":[{"targetPort":"http"},{"targetPort":80}]}}`,
		"an inlined struct":     `{"kind":"Service","apiVersion":"v1"}`,
		"nulls":                 `{"metadata":{"labels":null,"deletionTimestamp":null},"spec":null}`,
		"an unknown field":      `{"spec":{"later":{"a":[1]},"clusterIP":"None"}}`,
		"a key that is doubled": `{"metadata":{"name":"a","name":"b"}}`,
		"invalid UTF-8":         "{\"metadata\":{\"name\":\"a\xffb\"}}",
	}
	for name, text := range cases {
		t.Run(name, func(t *testing.T) {
			var want, got corev1.Service
			require.NoError(t, json.Unmarshal([]byte(text), &want))
			require.NoError(t, fastjson.Unmarshal([]byte(text), &got))
			assert.Equal(t, want, got)
		})
	}
}

// A reply that is cut short must never pass for a short list.
func TestUnmarshalRefusesWhatIsNotOneWholeValue(t *testing.T) {
	for _, text := range []string{``, `{"items":[{}`, `{"items":[]} {}`, `{"items":7}`, `<html>`} {
		var list corev1.ServiceList
		assert.Error(t, fastjson.Unmarshal([]byte(text), &list), text)
	}
}

func TestStreamTellsItsEndFromABreak(t *testing.T) {
	const whole = `{"type":"ADDED","object":{"metadata":{"name":"web"}}}`
	rests := map[string]error{"": io.EOF, "\n": io.EOF}
	for length := 1; length < len(whole); length++ {
		rests[whole[:length]] = io.ErrUnexpectedEOF
	}
	for rest, want := range rests {
		stream := fastjson.NewStream(strings.NewReader(whole + rest))
		var first, second metav1.WatchEvent
		require.NoError(t, fastjson.Next(stream, &first))
		assert.Equal(t, "ADDED", first.Type)
		assert.JSONEq(t, `{"metadata":{"name":"web"}}`, string(first.Object.Raw))
		assert.ErrorIs(t, fastjson.Next(stream, &second), want, rest)
	}
}

// A watch may be quiet for a minute after an event, which must not wait for the next.
func TestStreamReadsNoFurtherThanAValue(t *testing.T) {
	broken := errors.New("the connection broke")
	reader, writer := io.Pipe()
	go func() { _, _ = io.WriteString(writer, `{"type":"ADDED"}`) }() // Next reports what goes wrong
	stream := fastjson.NewStream(reader)
	var event metav1.WatchEvent
	require.NoError(t, fastjson.Next(stream, &event)) // a read past the value would block here
	require.NoError(t, writer.CloseWithError(broken))
	assert.ErrorIs(t, fastjson.Next(stream, &event), broken)
}
