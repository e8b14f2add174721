package main

import (
	"fmt"
	"runtime"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

// Root owns the image's files, so mcgc's user has only the permissions of others.
const (
	readableByOthers   = 0o004
	executableByOthers = 0o001
)

// check reads the layout back from disk, as the tool that pushes it will.
func (r release) check(dir string) error {
	index, digest, err := readIndex(dir)
	if err != nil {
		return err
	}
	if err := validate.Index(index); err != nil {
		return err
	}
	manifest, err := index.IndexManifest()
	if err != nil {
		return err
	}
	for _, architecture := range r.architectures {
		platform := v1.Platform{OS: "linux", Architecture: architecture}
		at := slices.IndexFunc(manifest.Manifests, func(d v1.Descriptor) bool {
			return d.Platform != nil && d.Platform.Equals(platform)
		})
		if at < 0 {
			return fmt.Errorf("it has no image for %s", platform)
		}
		image, err := index.Image(manifest.Manifests[at].Digest)
		if err != nil {
			return err
		}
		if err := checkImage(image, platform, r.version); err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
	}
	fmt.Printf("%s is %s\n", dir, digest)
	return nil
}

func readIndex(dir string) (v1.ImageIndex, v1.Hash, error) {
	root, err := layout.ImageIndexFromPath(dir)
	if err != nil {
		return nil, v1.Hash{}, err
	}
	manifest, err := root.IndexManifest()
	if err != nil {
		return nil, v1.Hash{}, err
	}
	if len(manifest.Manifests) != 1 {
		return nil, v1.Hash{}, fmt.Errorf("it has %d entries instead of one", len(manifest.Manifests))
	}
	digest := manifest.Manifests[0].Digest
	index, err := root.ImageIndex(digest)
	return index, digest, err
}

func checkImage(image v1.Image, platform v1.Platform, version string) error {
	file, err := image.ConfigFile()
	if err != nil {
		return err
	}
	config := file.Config
	if config.User != user || !slices.Equal(config.Entrypoint, []string{entrypoint}) {
		return fmt.Errorf("it runs %q as user %q instead of %s as %s",
			config.Entrypoint, config.User, entrypoint, user)
	}
	trusted, err := unpack(image, rootsFile, readableByOthers)
	if err != nil {
		return err
	}
	if err := checkRoots(trusted); err != nil {
		return err
	}
	binary, err := unpack(image, entrypoint, executableByOthers)
	if err != nil {
		return err
	}
	if err := checkStatic(binary, platform.Architecture); err != nil {
		return err
	}
	manifest, err := image.Manifest()
	if err != nil {
		return err
	}
	fmt.Printf("%s: static, user %s, %.1f MB compressed, %.1f MB unpacked\n",
		platform, user, float64(manifest.Layers[0].Size)/1e6, float64(len(binary))/1e6)

	if runtime.GOOS != platform.OS || runtime.GOARCH != platform.Architecture {
		fmt.Printf("  not run, since this host is %s/%s\n", runtime.GOOS, runtime.GOARCH)
		return nil
	}
	return checkVersion(binary, version)
}
