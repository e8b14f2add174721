package main

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
)

var machines = map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}

// unpack returns the content of a file in the image. It fails unless the file's mode has the permission bit.
func unpack(image v1.Image, name string, permission int64) ([]byte, error) {
	files := mutate.Extract(image)
	defer files.Close()
	archive := tar.NewReader(files)
	for {
		header, err := archive.Next()
		switch {
		case err != nil:
			return nil, fmt.Errorf("cannot find %s in it: %w", name, err)
		case path.Join("/", header.Name) != name:
			continue
		case header.Mode&permission == 0:
			return nil, fmt.Errorf("%s has mode %o, so user %s cannot use it", name, header.Mode, user)
		}
		return io.ReadAll(archive)
	}
}

func checkStatic(binary []byte, architecture string) error {
	file, err := elf.NewFile(bytes.NewReader(binary))
	if err != nil {
		return fmt.Errorf("%s is not a Linux program: %w", entrypoint, err)
	}
	if file.Machine != machines[architecture] {
		return fmt.Errorf("its binary is for %s; compile it with GOARCH=%s", file.Machine, architecture)
	}
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		return errors.New("its binary needs a dynamic loader, and the image has none; " +
			"compile it with CGO_ENABLED=0 and without -buildmode=pie")
	}
	return nil
}

func checkVersion(binary []byte, version string) error {
	dir, err := os.MkdirTemp("", "mcgc-image-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, entrypoint)
	if err := os.WriteFile(program, binary, 0o700); err != nil {
		return err
	}
	command := exec.Command(program, "version")
	command.Dir = dir
	command.Env = []string{} // The image sets no variables.
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("`mcgc version` failed: %w\n%s", err, output)
	}
	if !strings.HasPrefix(string(output), "mcgc "+version+",") {
		return fmt.Errorf("`mcgc version` says %q instead of %s; check the -X flag in hack/compile.sh", output, version)
	}
	fmt.Printf("  ran it: %s", output)
	return nil
}
