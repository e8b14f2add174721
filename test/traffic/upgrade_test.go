//go:build traffic

package traffic

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/internal/version"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// way has the commands of one way to install, for the leader role. The last release's image has the tag old.
type way struct{ installOld, upgrade, remove string }

func (w *world) testHelmUpgrade(t *testing.T) {
	steps := documented(t, "CHANGELOG.md", "(?s)```sh\n(helm .*?)```")
	w.testUpgrade(t, way{
		installOld: "helm install mcgc " + built("old/charts/mcgc") + " -n " + readmeNamespace +
			" --create-namespace --set role=leader,image.tag=old,image.repository=" + registry + "/mcgc",
		upgrade: strings.Replace(steps, "--reuse-values", "--reuse-values --set image.tag=latest", 1),
		remove:  "helm uninstall mcgc -n " + readmeNamespace,
	})
}

func (w *world) testKustomizeUpgrade(t *testing.T) {
	checkOut := func(manifests, tag string) string {
		return "rm -rf checkout; mkdir checkout; cp -R " + manifests + " checkout; cd checkout\n" +
			"sed -i 's|newName: .*|newName: " + registry + "/mcgc|; s|newTag: .*|newTag: " + tag + "|' " +
			"manifests/image/kustomization.yaml\n"
	}
	w.testUpgrade(t, way{
		installOld: checkOut(built("old/manifests"), "old") + "kubectl apply -k manifests/leader",
		upgrade:    checkOut("manifests", "latest") + documented(t, "CHANGELOG.md", "(?s)```sh\n(kubectl apply .*?)```"),
		remove:     "kubectl delete -k manifests/leader -l app.kubernetes.io/component=leader",
	})
}

func (w *world) onEachSite(commands string) {
	for _, site := range w.Sites() {
		site.Shell(0, strings.ReplaceAll(commands, "leader", site.Role()))
	}
}

func (w *world) awaitVersion(t *testing.T, want string) {
	for _, site := range w.Sites() {
		w.mcgcOn(site, readmeNamespace).awaitHolder(t)
		published := sandbox.New("v1", "ConfigMap", readmeNamespace, "mcgc-"+site.Role()+"."+site.AntreaNamespace(), "")
		w.Await("version "+want+" on "+site.Name, func() bool {
			return sandbox.JSON(site.Find(published), "data.version") == `"`+want+`"`
		})
	}
}

// The last release parks north, and puts west in maintenance. Both must stay so, until that is ended.
func (w *world) testUpgrade(t *testing.T, by way) {
	w.uninstall(t, w.Sites()...)
	w.onEachSite(by.installOld)
	w.awaitVersion(t, "old")

	login, err := w.Leader.Admit(t.Context(), "north")
	require.NoError(t, err)
	asNorth := &sandbox.Cluster{Config: login}
	require.NoError(t, asNorth.Rediscover())
	parked := sandbox.Export("north", "Service", shop, "northern")
	require.NoError(t, asNorth.Add(t.Context(), sandbox.Finalized(sandbox.Announce("north", 48*time.Hour))))
	require.NoError(t, asNorth.Add(t.Context(), parked.DeepCopy()))
	w.Leader.Shell(0, built("old/mcgc")+" --role=leader --once --grace=1s\n"+built("old/mcgc")+" drain west --yes")
	w.Leader.AwaitAbsent(parked)
	w.awaitAddresses("web", podAddresses(t, w.East, "web"))
	client := w.drainWest(t, "web")
	imported := w.East.Find(sandbox.Service(shop, "web"))

	w.onEachSite(by.upgrade)
	w.awaitVersion(t, version.Release)
	w.AwaitCauses("leader,east,west", "warning Maintenance west", "warning Parked north")
	assertServedBy(t, client.stop(), "east")
	assert.Equal(t, imported.GetUID(), w.East.Find(imported).GetUID())

	require.NoError(t, asNorth.Add(t.Context(), sandbox.Finalized(sandbox.Announce("north", 0))))
	w.Leader.AwaitPresent(parked)
	w.undrainWest(t, "web")
	for _, site := range w.Sites() {
		assert.NotContains(t, w.mcgcOn(site, readmeNamespace).log(t), "forbidden")
	}

	w.Leader.Shell(0, "mcgc evict north --force\nkubectl -n antrea-multicluster delete serviceaccount north")
	w.East.AwaitAbsent(sandbox.Service(shop, "northern"))
	w.onEachSite(by.remove)
}
