package fastjson_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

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
	for rest, want := range map[string]error{"\n": io.EOF, `{"type":`: io.ErrUnexpectedEOF} {
		stream := fastjson.NewStream(strings.NewReader(`{"type":"ADDED"}` + rest))
		first, err := stream.Next()
		require.NoError(t, err)
		assert.JSONEq(t, `{"type":"ADDED"}`, string(first))
		_, err = stream.Next()
		assert.ErrorIs(t, err, want)
	}
}
