// Package backup writes objects to a directory that kubectl can create them from.
package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Dir is a backup directory.
type Dir struct {
	Path string
	// Subfolder returns the folder for an object that kubectl must not create
	// along with the rest, or "".
	Subfolder func(*kube.Meta) string
}

// Save writes the objects, which are of one cluster, each whole and to a file of
// its own. It returns kube.ErrChanged if one has been replaced.
func (d Dir) Save(ctx context.Context, objects []*kube.Meta) (discard func(), err error) {
	var written []string
	discard = func() {
		for _, path := range written {
			_ = os.Remove(path) // a spare copy does no harm
		}
	}
	byCollection := map[*kube.Collection][]*kube.Meta{}
	for _, object := range objects {
		byCollection[object.Collection] = append(byCollection[object.Collection], object)
	}
	for collection, objects := range byCollection {
		err := kube.Retry(ctx, func() error {
			return collection.ReadWhole(ctx, objects, func(object *kube.Meta, whole []byte) error {
				path := filepath.Join(d.Path, d.Subfolder(object), fileName(object))
				created, err := writeOnce(path, whole)
				if created {
					written = append(written, path)
				}
				return err
			})
		})
		if err != nil {
			discard()
			return nil, fmt.Errorf("without a backup nothing is deleted: %w", err)
		}
	}
	return discard, nil
}

// fileName is the same only for the same version of the same object. Names from
// a cluster are escaped and cut, so they stay within one file name.
func fileName(object *kube.Meta) string {
	name := strings.TrimPrefix(object.Namespace+"_"+object.Name, "_")
	readable := url.QueryEscape(strings.ToLower(object.Collection.Kind) + "_" + name)
	version := sha256.Sum256([]byte(string(object.UID) + "/" + object.ResourceVersion))
	return fmt.Sprintf("%.180s_%x.yaml", readable, version[:8])
}

// writeOnce makes the file appear whole or not at all, and leaves one that exists.
func writeOnce(path string, object []byte) (created bool, err error) {
	if _, err := os.Lstat(path); err == nil {
		return false, nil
	}
	text, err := display.YAML(object)
	if err != nil {
		return false, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return false, unwritable(err)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*") // kubectl skips a file with no extension it knows
	if err != nil {
		return false, unwritable(err)
	}
	_, err = draft.Write(text)
	err = errors.Join(err, draft.Sync(), draft.Close())
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
		return false, unwritable(err)
	}
	return true, nil
}

func unwritable(err error) error {
	return fmt.Errorf("%w; name a writable directory with --backup-dir", err)
}
