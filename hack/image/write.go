package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// write nests the platforms' index in the layout's own, because crane and skopeo
// push a layout without further flags only if it has a single entry.
func (r release) write(dir string) error {
	var index v1.ImageIndex = empty.Index
	for _, architecture := range r.architectures {
		image, err := r.image(architecture)
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add:        image,
			Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: architecture}},
		})
	}
	written, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	return written.AppendIndex(index)
}

func (r release) image(architecture string) (v1.Image, error) {
	layer, err := r.layer(architecture)
	if err != nil {
		return nil, err
	}
	created := v1.Time{Time: r.created}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err = mutate.ConfigFile(base, &v1.ConfigFile{
		OS:           "linux",
		Architecture: architecture,
		Created:      created,
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{entrypoint},
			User:       user,
			Labels: map[string]string{
				"org.opencontainers.image.title":    "mcgc",
				"org.opencontainers.image.version":  r.version,
				"org.opencontainers.image.source":   "https://github.com/multicluster-gc/mcgc",
				"org.opencontainers.image.licenses": "Apache-2.0",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	history := v1.History{Created: created, CreatedBy: "make image"}
	return mutate.Append(base, mutate.Addendum{Layer: layer, History: history})
}

// layer holds the binary and the CA roots. Root owns them, so mcgc cannot change them.
func (r release) layer(architecture string) (v1.Layer, error) {
	binary, err := os.ReadFile(filepath.Join(r.binaries, architecture))
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	for _, entry := range []struct {
		name    string
		mode    int64
		content []byte
	}{
		{"/etc/", 0o755, nil},
		{"/etc/ssl/", 0o755, nil},
		{"/etc/ssl/certs/", 0o755, nil},
		{rootsFile, 0o644, roots()},
		{entrypoint, 0o755, binary},
	} {
		header := tar.Header{
			Name:    strings.TrimPrefix(entry.name, "/"),
			Mode:    entry.mode,
			Size:    int64(len(entry.content)),
			ModTime: r.created,
		}
		if err := archive.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(entry.content); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer),
		tarball.WithCompressionLevel(gzip.DefaultCompression), tarball.WithCompressedCaching)
}
