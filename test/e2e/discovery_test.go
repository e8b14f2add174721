package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// This file has the reads fail by which a command finds its clusters and their controllers.

func isOfAllNamespaces(call *Call) bool {
	return !strings.Contains(call.Request.URL.Path, "/namespaces/")
}

func TestRepairDeletesNothingIfItCannotTellWhoWasLeftOut(t *testing.T) {
	w := badNight(t)
	var hasFailed atomic.Bool
	w.intercept(func(call *Call) {
		findsTheMember := call.Cluster == member && call.Is("list", "clustersets")
		findsWhoIsHeard := call.Is("list", "memberclusterannounces") && !isOfAllNamespaces(call)
		if findsTheMember || findsWhoIsHeard && !hasFailed.Swap(true) {
			call.Fail(http.StatusNotFound)
		}
	})
	shown := w.run(1, member, strings.Fields(repairAll+" --recheck=0")...).stdout.String()
	assert.Regexp(t, "nothing is deleted while it is unknown which members the leader hears", shown)
	assert.Empty(t, w.requests(func(call *Call) bool { return call.Verb == "delete" }))
	w.checkUntouched()
}

func TestARoleThatCannotBeLookedForIsNotPassedOver(t *testing.T) {
	for _, resource := range []string{"clustersets", "memberclusterannounces"} {
		t.Run(resource, func(t *testing.T) {
			w := newWorld(t)
			w.live(NewAnnounce("east"))
			w.ok(leader.Join(ctx, "east", w.withToken(leader, eastToken)))
			w.useContexts(nil)
			failWith := func(code int) {
				w.intercept(func(call *Call) {
					if call.Is("list", resource) && isOfAllNamespaces(call) {
						call.Fail(code)
					}
				})
			}

			failWith(http.StatusNotFound)
			for _, command := range []string{"check", "status"} {
				p := w.run(1, member, command, "--context=hub", "--recheck=0")
				assert.Contains(t, p.stderr.String(), "cannot list "+resource, command)
				assert.NotEmpty(t, p.stdout.String(), "%s still shows the role that it has found", command)
			}
			assert.Empty(t, w.requests(storesSomething))
		})
	}
}

func TestCheckSaysThatAMemberRoleMayBeHiddenFromIt(t *testing.T) {
	w := checkedWorld(t)
	w.refuse("list", "clustersets", http.StatusForbidden)
	notes := w.diagnose(0, "check --context=hub").Notes
	assert.Contains(t, strings.Join(notes, "\n"), "hub: it may play further roles")
}

func TestStatusSaysThatItCouldNotReadTheController(t *testing.T) {
	w := checkedWorld(t)
	w.intercept(func(call *Call) {
		if strings.Contains(call.Request.URL.RawQuery, "mcgc-member.") {
			call.Fail(http.StatusNotFound)
		}
	})
	assert.Contains(t, w.status(member), "the controller's settings and holds are unknown: cannot list")
}
