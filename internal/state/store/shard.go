package store

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
)

const (
	// MaxPacked leaves room for the other keys within a ConfigMap's 1 MiB.
	MaxPacked = 900 << 10
	// MaxUnpacked bounds the memory that a shard can claim.
	MaxUnpacked = 8 << 20
)

// Shard is some entries, and their gzipped JSON array.
type Shard[T any] struct {
	Entries []T
	// Packed is over MaxPacked only if there is one entry.
	Packed []byte
}

// ErrTooLarge means that one entry is over MaxUnpacked.
var ErrTooLarge = fmt.Errorf("it is over %d MiB", MaxUnpacked>>20)

// Pack puts the entries into as many shards as it takes. Each stands alone.
func Pack[T any](entries []T) ([]Shard[T], error) {
	if len(entries) == 0 {
		return nil, nil
	}
	packed, err := compress(entries)
	fits := err == nil && len(packed) <= MaxPacked
	if fits || len(entries) == 1 || err != nil && !errors.Is(err, ErrTooLarge) {
		return []Shard[T]{{Entries: entries, Packed: packed}}, err
	}
	var shards []Shard[T]
	for half := range slices.Chunk(entries, (len(entries)+1)/2) {
		more, err := Pack(half)
		if err != nil {
			return nil, err
		}
		shards = append(shards, more...)
	}
	return shards, nil
}

func compress[T any](entries []T) ([]byte, error) {
	plain, err := json.Marshal(entries)
	if err != nil {
		return nil, err
	}
	if len(plain) > MaxUnpacked {
		return nil, ErrTooLarge
	}
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	_, err = compressor.Write(plain)
	err = errors.Join(err, compressor.Close())
	return packed.Bytes(), err
}

// Unpack returns the entries of a shard. It stops at the first that accept refuses, which may also complete them.
func Unpack[T any](packed []byte, accept func(*T) error) (entries []T, _ error) {
	decompressor, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	plain, err := io.ReadAll(io.LimitReader(decompressor, MaxUnpacked+1))
	if len(plain) > MaxUnpacked {
		return nil, fmt.Errorf("it unpacks to more than %d MiB", MaxUnpacked>>20)
	}
	if err != nil {
		return nil, err
	}

	var refusal error // the decoder would add words of its own to it
	each := fastjson.Each(func(raw []byte) error {
		var entry T
		if err := fastjson.Unmarshal(raw, &entry); err != nil {
			return err
		}
		refusal = accept(&entry)
		entries = append(entries, entry)
		return refusal
	})
	if err := fastjson.Unmarshal(plain, &each); err != nil {
		return nil, cmp.Or(refusal, err)
	}
	return entries, nil
}
