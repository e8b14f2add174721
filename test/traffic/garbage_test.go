//go:build traffic

package traffic

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// garbage is what a test has left for mcgc, and that Antrea does not collect.
type garbage struct {
	world *world
	// objects has what the mcgc on each site must delete there.
	objects map[*clusterset.Site][]sandbox.Object
	// live is each site's inventory from before.
	live map[*clusterset.Site][]string
}

// plant leaves garbage on the sites. The names of its objects begin with the prefix.
func (w *world) plant(prefix string, sites ...*clusterset.Site) garbage {
	g := garbage{
		world:   w,
		objects: map[*clusterset.Site][]sandbox.Object{},
		live:    map[*clusterset.Site][]string{},
	}
	for _, site := range w.Sites() {
		g.live[site] = site.Inventory()
	}
	for _, site := range sites {
		g.objects[site] = garbageOf(site.Role(), prefix)
		site.Create(g.objects[site]...)
	}
	return g
}

func garbageOf(role, prefix string) []sandbox.Object {
	if role == "leader" {
		return []sandbox.Object{sandbox.PortImport(shop, prefix+"-unexported", 80)}
	}
	return []sandbox.Object{
		sandbox.Service(shop, prefix+"-unimported"),
		sandbox.Endpoints(shop, prefix+"-unimported"),
		sandbox.ServiceImport(shop, prefix+"-unimported"),
		sandbox.Policy(prefix + "-revoked"),
	}
}

// awaitCollected waits until the garbage has gone, and checks that every live object is still the same one.
func (g garbage) awaitCollected(t *testing.T) {
	t.Helper()
	for site, objects := range g.objects {
		site.AwaitAbsent(objects...)
	}
	for site, live := range g.live {
		assert.Subset(t, site.Inventory(), live, "the live objects on %s", site.Name)
		// Antrea has imported the leader's garbage, and drops that now.
		g.world.Await("only live objects on "+site.Name, func() bool { return slices.Equal(site.Inventory(), live) })
	}
}

// assertDeletedIn checks that a log or a report names each of the site's objects as deleted.
func (g garbage) assertDeletedIn(t *testing.T, site *clusterset.Site, text string) {
	t.Helper()
	for _, object := range g.objects[site] {
		assert.Regexp(t, fmt.Sprintf(`(?i)deleted.*%s.*%s`, object.GetKind(), regexp.QuoteMeta(object.GetName())), text)
	}
}

func (w *world) testGarbage(t *testing.T) {
	client := w.send(t, "web")
	planted := w.plant("readme", w.Sites()...)
	planted.awaitCollected(t)
	for _, site := range w.Sites() {
		planted.assertDeletedIn(t, site, w.mcgcOn(site, readmeNamespace).log(t))
	}
	assertServedBy(t, client.stop(), "east", "west")
}

func (w *world) testJobs(t *testing.T) {
	w.uninstall(t, w.Sites()...)
	client := w.send(t, "web")
	roles := w.bothRoles(otherNamespace)
	// One role at a time, or the member's Job would see Antrea import the leader's garbage, and drop it.
	for _, role := range roles {
		planted := w.plant("job", role.site)
		w.applyKustomization(t, role.site, role.site.Role()+"/job")
		job := "job/" + role.name + "-once"
		role.kubectl("wait --timeout=3m --for=jsonpath='{.status.conditions[0].status}'=True " + job)
		output := role.kubectl("logs " + job)
		assert.Equal(t, "1", role.kubectl("get -o jsonpath='{.status.succeeded}' "+job), output)
		planted.assertDeletedIn(t, role.site, output)
		planted.awaitCollected(t)
	}
	assertServedBy(t, client.stop(), "east", "west")
}

func (w *world) testKustomize(t *testing.T) {
	w.uninstall(t, w.Sites()...)
	client := w.send(t, "web")
	planted := w.plant("kustomize", w.Leader, w.East.Site)
	roles := w.bothRoles(otherNamespace)
	for _, role := range roles {
		w.applyKustomization(t, role.site, role.site.Role())
	}
	planted.awaitCollected(t)
	for _, role := range roles {
		planted.assertDeletedIn(t, role.site, role.log(t))
		published := role.name + "." + role.site.AntreaNamespace()
		role.site.AwaitPresent(sandbox.New("v1", "ConfigMap", otherNamespace, published, ""))
	}
	assertServedBy(t, client.stop(), "east", "west")
}
