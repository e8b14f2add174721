package nodes

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// WorkloadImage has the program in ./workload, as /workload. It is every Pod's sandbox image too.
const WorkloadImage = "example.com/workload:test"

// Image is a container image in a tar file, and the name that Pods use for it.
type Image struct{ Name, Archive string }

// BuildWorkload compiles the program in ./workload, and packs it as an image in Docker's format.
func BuildWorkload(binary, archive string) error {
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", binary, "./test/nodes/workload")
	build.Dir = sandbox.Path()
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if err := runInTurn(build); err != nil {
		return err
	}
	program, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	layer, err := pack(map[string][]byte{"workload": program})
	if err != nil {
		return err
	}
	image, err := pack(map[string][]byte{
		"manifest.json": []byte(imageManifest),
		"config.json":   fmt.Appendf(nil, imageConfig, runtime.GOARCH, sha256.Sum256(layer)),
		"layer.tar":     layer,
	})
	if err != nil {
		return err
	}
	return os.WriteFile(archive, image, 0o600)
}

// imageManifest names no image. The import does that, and a second name for the same can lose it its content.
const imageManifest = `[{"Config": "config.json", "Layers": ["layer.tar"]}]`

const imageConfig = `{
  "os": "linux",
  "architecture": %q,
  "config": {"Entrypoint": ["/workload"], "User": "65535:65535"},
  "rootfs": {"type": "layers", "diff_ids": ["sha256:%x"]}
}`

// pack returns a tar of the files.
func pack(files map[string][]byte) ([]byte, error) {
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	for name, content := range files {
		if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(content); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
