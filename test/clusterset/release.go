package clusterset

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// Release is the Antrea that one cluster runs.
type Release struct {
	// Controller is the path of antrea-mc-controller, and CRDs that of a folder with its CRDs.
	Controller, CRDs string
	// bindsIDs is set from v2.7, where the leader ties each ServiceAccount to one member.
	bindsIDs bool
	// stalls is set from v2.2, where a member's heartbeat stops when its ClusterSet names another Secret.
	stalls bool
}

// ReleasesFromEnvironment returns each cluster's release. ANTREA_MC_CONTROLLER and ANTREA_CRD_DIR
// apply to all clusters. The same names with _LEADER, _EAST or _WEST at the end apply to one.
func ReleasesFromEnvironment() (map[string]Release, error) {
	releases := map[string]Release{}
	for _, cluster := range []string{"leader", "east", "west"} {
		release, err := releaseOf("_" + strings.ToUpper(cluster))
		if err != nil {
			return nil, fmt.Errorf("cluster %s: %w", cluster, err)
		}
		releases[cluster] = release
	}
	releases["new"] = releases["leader"]
	return releases, nil
}

func releaseOf(suffix string) (Release, error) {
	binary := cmp.Or(os.Getenv("ANTREA_MC_CONTROLLER"+suffix), os.Getenv("ANTREA_MC_CONTROLLER"))
	controller, err := exec.LookPath(binary)
	if err != nil {
		return Release{}, fmt.Errorf(
			"set ANTREA_MC_CONTROLLER or ANTREA_MC_CONTROLLER%s to the absolute path of antrea-mc-controller: %w",
			suffix, err)
	}
	crds := cmp.Or(os.Getenv("ANTREA_CRD_DIR"+suffix), os.Getenv("ANTREA_CRD_DIR"))
	if _, err := os.ReadDir(crds); err != nil {
		return Release{}, fmt.Errorf(
			"set ANTREA_CRD_DIR or ANTREA_CRD_DIR%s to the absolute path of a folder with its CRDs: %w", suffix, err)
	}

	// A binary built from source does not know its version, so look for strings that those releases introduced.
	program, err := os.ReadFile(controller)
	return Release{
		Controller: controller,
		CRDs:       crds,
		bindsIDs:   bytes.Contains(program, []byte(sandbox.ExportWebhookPath)),
		stalls:     bytes.Contains(program, []byte(sandbox.ExportFinalizer)),
	}, err
}

// Stalls reports whether UseToken stops the member's heartbeat. With the stand-in, it always does.
func (m *Member) Stalls() bool { return !m.set.Real() || m.set.Releases[m.Name].stalls }

// BindsIDs reports whether the leader ties each ServiceAccount to one member. The stand-in does.
func (s *Set) BindsIDs() bool { return !s.Real() || s.Releases["leader"].bindsIDs }
