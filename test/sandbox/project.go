package sandbox

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
)

// Path returns the absolute path of a file of the project.
func Path(elements ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", filepath.Join(elements...))
}

// CRDs returns the path of the CRDs to test on: ANTREA_CRD_DIR, or else the project's own.
func CRDs() string { return cmp.Or(os.Getenv("ANTREA_CRD_DIR"), Path("examples", "crds.yaml")) }

// LastRelease is the commit of the release from which the tests upgrade.
const LastRelease = "c298c4e"

// HasRaceDetector reports whether this program was built with it.
func HasRaceDetector() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Build compiles mcgc into dir, with the race detector if the caller has it, and
// returns the binary's path.
func Build(dir string) (string, error) {
	binary := filepath.Join(dir, "mcgc")
	arguments := []string{"build", "-o", binary}
	if HasRaceDetector() {
		arguments = append(arguments, "-race")
	}
	arguments = append(arguments, "./cmd/mcgc")
	build := exec.Command("go", arguments...)
	build.Dir = Path()
	build.Stderr = os.Stderr
	return binary, build.Run()
}
