//go:build install

package install_test

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// upgradeSteps returns the commands in the changelog: those for Helm, and those for kustomize.
func upgradeSteps(t *testing.T) (helm, kustomize string) {
	changelog := string(read(t, sandbox.Path("CHANGELOG.md")))
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(changelog, -1)
	require.Len(t, blocks, 2)
	return blocks[0][1], blocks[1][1]
}

// runLeader runs a binary as the Deployment's Pod would, with its arguments and its ServiceAccount.
func (c cluster) runLeader(t *testing.T, binary string, flags ...string) (log *sandbox.Output, stop func()) {
	t.Helper()
	pod := c.deployment(t, "mcgc-leader").Spec.Template.Spec
	c.awaitAccess(t, "mcgc-system:"+pod.ServiceAccountName, evictIn(sandbox.LeaderNamespace))
	credentials, err := c.Token(t.Context(), "mcgc-system", pod.ServiceAccountName)
	require.NoError(t, err)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, sandbox.WriteKubeconfig(kubeconfig, credentials))

	flags = append(flags,
		"--kubeconfig="+kubeconfig,
		"--grace=1s",
		"--metrics-bind-address=0",
		"--health-probe-bind-address=0",
	)
	controller := exec.CommandContext(t.Context(), binary, append(pod.Containers[0].Args, flags...)...)
	log = &sandbox.Output{}
	controller.Stderr = log
	require.NoError(t, controller.Start())
	stop = func() {
		_ = controller.Process.Signal(syscall.SIGTERM) // it may have been stopped before
		_ = controller.Wait()
	}
	t.Cleanup(stop)
	return log, stop
}

func (c cluster) keepBeating(t *testing.T, id string) {
	go wait.UntilWithContext(t.Context(), func(ctx context.Context) {
		_ = c.Touch(ctx, sandbox.NewAnnounce(id), time.Now()) // the next one makes up for it
	}, 3*time.Second)
}

// The last release parks one member and drains another. The new one must leave both so, until they return.
func TestUpgradeFromTheLastRelease(t *testing.T) {
	t.Parallel()
	old, bin := t.TempDir(), t.TempDir()
	builder := shell{dir: sandbox.Path()}
	builder.script(t, "git archive "+sandbox.LastRelease+" | tar -xC "+old)
	builder.run(t, "go", "build", "-C", old, "-buildvcs=false", "-o", filepath.Join(old, "mcgc"), "./cmd/mcgc")
	builder.run(t, "go", "build", "-o", filepath.Join(bin, "mcgc"), "./cmd/mcgc")
	byHelm, byKustomize := upgradeSteps(t)

	for name, way := range map[string]struct{ install, upgrade string }{
		"Helm": {
			install: "helm install mcgc " + old + "/charts/mcgc -n mcgc-system --create-namespace --set " + asLeader,
			upgrade: byHelm,
		},
		"kustomize": {
			install: "kubectl apply -k " + old + "/manifests/leader",
			upgrade: byKustomize,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := startCluster(t)
			admin := operator(t, c.Kubeconfig, bin)
			admin.script(t, way.install)
			before := c.deployment(t, "mcgc-leader").Spec.Template.Spec

			parked := sandbox.ClusterInfoExport("east")
			drained := sandbox.Export("north", "Endpoints", "a", "web")
			isDrained := func() bool {
				current, err := c.Current(t.Context(), drained)
				require.NoError(t, err)
				return strings.Contains(sandbox.JSON(current, "spec"), "notReadyAddresses")
			}
			c.add(t,
				sandbox.Announce("east", 2*time.Hour),
				parked,
				sandbox.NewAnnounce("west"),
				sandbox.NewAnnounce("north"),
				drained,
				sandbox.Export("north", "Service", "a", "web"),
				sandbox.Export("west", "Service", "a", "web"),
				sandbox.Export("west", "Endpoints", "a", "web"),
				sandbox.Serving(sandbox.Import("Endpoints", "a", "web"), sandbox.AddressOf("west"), sandbox.AddressOf("north")),
			)
			c.keepBeating(t, "west")
			timers := []string{"--stale-after=1h", "--drain-after=30s"}
			_, stop := c.runLeader(t, filepath.Join(old, "mcgc"), timers...)
			await(t, "the eviction and the drain", func() bool { return !c.has(t, parked) && isDrained() })
			stop()

			admin.script(t, way.upgrade)
			after := c.deployment(t, "mcgc-leader").Spec.Template.Spec
			assert.Equal(t, before.SecurityContext, after.SecurityContext)
			assert.Equal(t, before.Containers[0].SecurityContext, after.Containers[0].SecurityContext)
			log, stop := c.runLeader(t, filepath.Join(bin, "mcgc"), timers...)
			await(t, "the first sweep", func() bool { return strings.Contains(log.String(), "Member is parked") })
			assert.True(t, isDrained())

			c.add(t, sandbox.NewAnnounce("east"))
			c.keepBeating(t, "north")
			await(t, "the put-back and the undrain", func() bool { return c.has(t, parked) && !isDrained() })
			stop()
			assert.NotContains(t, log.String(), "forbidden")
		})
	}
}

func TestTheLeadersUninstallBeginsWithTheUndrain(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	shell{dir: sandbox.Path()}.run(t, "go", "build", "-o", filepath.Join(bin, "mcgc"), "./cmd/mcgc")
	c := startCluster(t)
	admin := operator(t, c.Kubeconfig, bin)
	install := "helm install mcgc charts/mcgc -n mcgc-system --create-namespace --set " + asLeader
	_, notes, _ := strings.Cut(admin.script(t, install), "NOTES:\n")
	require.Regexp(t, "^mcgc now takes the traffic off a member that is silent for 30s", notes)
	_, beforeUninstall, _ := strings.Cut(notes, "Before you uninstall")
	assert.Empty(t, admin.script(t, "helm get hooks mcgc -n mcgc-system"))
	c.add(t, sandbox.NewAnnounce("west"))
	c.keepBeating(t, "west")

	steps := documented(t, "Uninstall")
	for _, undrain := range []string{strings.Split(beforeUninstall, "\n\n")[1], steps[0]} {
		admin.script(t, "mcgc drain west --yes")
		assert.Contains(t, admin.script(t, undrain), "west has its traffic back")
		assert.Zero(t, *c.deployment(t, "mcgc-leader").Spec.Replicas)
	}

	admin.script(t, "mcgc drain west --yes\n"+steps[1])
	shown := admin.script(t, "mcgc check --recheck=0")
	assert.Regexp(t, "(?s)Maintenance on west.*may have been forgotten.*mcgc undrain", shown)
}
