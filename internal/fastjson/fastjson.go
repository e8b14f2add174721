// Package fastjson decodes what API servers send. It reads JSON as encoding/json does, but in one
// pass, by way of the module from which encoding/json/v2 comes.
package fastjson

import (
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// options spare the pass over the whole input that encoding/json makes only to find syntax errors first.
var options = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false))

// Unmarshal is json.Unmarshal, except that it stops at the first error.
func Unmarshal[T any](raw []byte, into *T) error { return json.Unmarshal(raw, into, options) }

// Stream is a sequence of JSON values, as a watch sends them.
type Stream struct{ decoder *jsontext.Decoder }

// NewStream reads from the reader as the values are asked for.
func NewStream(reader io.Reader) Stream { return Stream{jsontext.NewDecoder(reader, options)} }

// Next decodes the stream's next value. After the last one it returns io.EOF.
func Next[T any](stream Stream, into *T) error { return json.UnmarshalDecode(stream.decoder, into) }

// Read is Unmarshal of all that the reader has.
func Read[T any](reader io.Reader, into *T) error { return json.UnmarshalRead(reader, into, options) }

// IsNotJSON reports whether an error is that of a text whose very first character begins no value.
func IsNotJSON(err error) bool {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	return isSyntax && syntax.ByteOffset == 0 && !errors.Is(err, io.ErrUnexpectedEOF)
}

// Each stands in a struct for an array that is too long to keep. Decoding
// calls it with each element, whose bytes are valid until it returns.
type Each func(element []byte) error

// UnmarshalJSONFrom takes null for an empty array.
func (visit *Each) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	start, err := decoder.ReadToken()
	switch {
	case err != nil || start.Kind() == 'n':
		return err
	case start.Kind() != '[':
		return errors.New("it is not an array")
	}
	for decoder.PeekKind() != ']' {
		element, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if err := (*visit)(element); err != nil {
			return err
		}
	}
	_, err = decoder.ReadToken()
	return err
}
