//go:build install && linux

package install_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// image is the built image, unpacked.
type image struct {
	root       string
	entrypoint []string
	uid, gid   uint32
}

// publicDir is a temporary directory that the image's user can enter, with a path short enough for a socket.
func publicDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "mcgc-pod-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	require.NoError(t, os.Chmod(dir, 0o755))
	return dir
}

func buildImage(t *testing.T) (built image) {
	t.Helper()
	for _, program := range []string{"skopeo", "umoci", "bwrap"} {
		_, err := exec.LookPath(program)
		require.NoError(t, err, "install skopeo, umoci and bubblewrap")
	}
	builder := shell{dir: publicDir(t), env: []string{"VERSION=" + version, "ARCHITECTURES=" + runtime.GOARCH}}
	builder.run(t, sandbox.Path("hack", "image.sh"), ".")
	builder.script(t, "skopeo copy oci:image oci:pulled:mcgc; "+
		"umoci unpack --rootless --image pulled:mcgc bundle; "+
		"chmod 755 bundle")
	built.root = filepath.Join(builder.dir, "bundle", "rootfs")

	// Without root, umoci leaves the image's user out of its bundle.
	var file struct {
		Config struct {
			Entrypoint []string
			User       string
		}
	}
	require.NoError(t, json.Unmarshal([]byte(builder.script(t, "skopeo inspect --config oci:pulled:mcgc")), &file))
	built.entrypoint = file.Config.Entrypoint
	_, err := fmt.Sscanf(file.Config.User, "%d:%d", &built.uid, &built.gid)
	require.NoError(t, err, "a kubelet can verify runAsNonRoot only for a number")
	require.NotZero(t, built.uid)
	return built
}
