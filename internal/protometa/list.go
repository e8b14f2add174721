// Package protometa reads lists and watches of objects' metadata in protobuf, one object at a time.
package protometa

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A reply is this prefix, and then a runtime.Unknown that has the list in one of its fields.
const prefix = "k8s\x00"

// These are the numbers of the fields in runtime.Unknown, and in every list.
const (
	unknownRaw   protowire.Number = 2
	listMetadata protowire.Number = 1
	listItem     protowire.Number = 2
)

var errNotAList = errors.New("the reply is not a list in protobuf")

// IsList reports whether the reply is in protobuf. It consumes nothing.
func IsList(reply *bufio.Reader) bool {
	start, _ := reply.Peek(len(prefix)) // a reply that ends this early fails as JSON too
	return string(start) == prefix
}

// ReadList visits each object of a reply that IsList. If it fails, what it visited may be only a part.
// apimachinery's decoder takes only a whole reply, and holds it three times over while it works.
func ReadList(reply *bufio.Reader, visit func(*metav1.ObjectMeta)) (list metav1.ListMeta, err error) {
	if _, err := reply.Discard(len(prefix)); err != nil {
		return list, err
	}
	var message bytes.Buffer
	readFieldOfList := func(number protowire.Number, value io.Reader) error {
		message.Reset()
		if _, err := message.ReadFrom(value); err != nil {
			return err
		}
		switch number {
		case listMetadata:
			return list.Unmarshal(message.Bytes())
		case listItem:
			var object metav1.PartialObjectMetadata
			if err := object.Unmarshal(message.Bytes()); err != nil {
				return err
			}
			visit(&object.ObjectMeta)
		}
		return nil
	}
	err = eachField(reply, func(number protowire.Number, value io.Reader) error {
		if number != unknownRaw {
			return nil
		}
		return eachField(bufio.NewReader(value), readFieldOfList)
	})
	return list, err
}

// eachField reads a message to its end. It is for messages whose fields all have a length, as both of these do.
func eachField(message *bufio.Reader, visit func(protowire.Number, io.Reader) error) error {
	for {
		tag, err := binary.ReadUvarint(message)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		number, wireType := protowire.DecodeTag(tag)
		if wireType != protowire.BytesType {
			return errNotAList
		}
		length, err := binary.ReadUvarint(message)
		if err != nil {
			return errors.Join(io.ErrUnexpectedEOF, err)
		}

		value := &io.LimitedReader{R: message, N: int64(length)}
		if err := visit(number, value); err != nil {
			return err
		}
		if _, err := io.Copy(io.Discard, value); err != nil {
			return err
		}
		if value.N != 0 {
			return io.ErrUnexpectedEOF
		}
	}
}
