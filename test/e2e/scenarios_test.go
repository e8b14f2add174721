package e2e

import (
	"slices"
	"testing"
	"time"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// scenario is a piece of work into which faults are injected.
type scenario struct {
	name    string
	cluster *Cluster
	flags   []string
	// withAntrea runs the stand-in for Antrea's controller and its webhook.
	withAntrea bool
	// setUp also returns the exports that must at all times exist or be parked.
	setUp func(*testing.T) (*world, []Object)
	moves []move
	// rewrites makes the objects' content a part of the state in which runs must end.
	rewrites bool
	// ends is the exit code of a run without faults.
	ends int
}

// move is something that the world does in the middle of a run. It updates the
// world's own account of what is live.
type move struct {
	// stopsRepairs is set if the next run cannot repair what is left, and so fails.
	stopsRepairs bool
	name         string
	do           func(*world)
	// sources names, for a dependent whose source the move brings back, the
	// resource of that source. Only such a move can hit the admitted window.
	sources func(dependent Object) string
	// returns is set if the member is then alive, so its exports must end up back.
	returns func(*world) bool
	// check looks at the run in which the move came. Listed has what was listed between that and the next write.
	check func(w *world, listed []string)
}

func scenarios() []scenario {
	return []scenario{
		{name: "member", cluster: member, moves: []move{sourcesReturn, exportsReturn, objectsReplaced},
			setUp: func(t *testing.T) (*world, []Object) { return mixedMember(t), nil }},
		{name: "half-restored leader", cluster: member, setUp: halfRestored, moves: []move{restoreGoesOn}, ends: 3},
		{name: "eviction", cluster: leader, flags: []string{fiveMinutes}, setUp: bareEviction, moves: []move{heartbeatLands, announceAnew, objectsReplaced}},
		{name: "lost announce", cluster: leader, flags: []string{fiveMinutes, "--grace=1s"}, setUp: beatingBehindAProxy, moves: []move{announceLost}},
		{name: "eviction beside Antrea", cluster: leader, flags: []string{fiveMinutes}, setUp: silentEast, withAntrea: true},
		{name: "put-back", cluster: leader, setUp: returnedEast, withAntrea: true, moves: []move{heartbeatLands, announceAnew, exportAnew}},
		{name: "repair", cluster: member, rewrites: true, flags: []string{"--repair"}, moves: []move{importMovesOn, namesTaken, memberEvicted},
			setUp: func(t *testing.T) (*world, []Object) {
				w, _, _ := driftedMember(t)
				return w, nil
			}},
		{name: "undrain", cluster: leader, rewrites: true, setUp: drainedEast, moves: []move{exportRewritten}},
	}
}

// bareEviction has something parked already, from an earlier eviction.
func bareEviction(t *testing.T) (*world, []Object) {
	w := newWorld(t)
	exports := append(exportsOf("east", "a", "web"), ClusterInfoExport("east"), LabelExport("east", Label("a", "")))
	w.garbage(Announce("east", time.Hour), exports[3])
	w.once(0, leader, fiveMinutes)
	w.live(Announce("east-1", 0), ClusterInfoExport("east-1"), PolicyExport("", "lockdown"), PolicyImport("lockdown"))
	w.garbage(append(slices.Clone(exports[:3]), Announce("east", time.Hour))...)
	return w, exports
}

func returnedEast(t *testing.T) (*world, []Object) {
	w, exports := silentEast(t)
	w.once(0, leader, fiveMinutes)
	w.awaitEastGone()
	w.live(NewAnnounce("east"))
	return w, exports
}

// halfRestored is a leader made anew that has some imports back, and a policy's
// export without its import. Only the member's own unwanted export may go.
func halfRestored(t *testing.T) (*world, []Object) {
	w := newMember(t)
	w.setClock(member, time.Hour)
	w.live(slices.Concat(importedWeb(), localsOf("b", "web"), []Object{PolicyExport("", "lockdown"), Policy("lockdown")})...)
	w.garbage(ClusterInfoExport("east"))
	return w, nil
}

// beatingBehindAProxy is a live member whose heartbeats the Date header makes an hour old.
func beatingBehindAProxy(t *testing.T) (*world, []Object) {
	w := newWorld(t)
	w.setClock(leader, time.Hour)
	w.live(exportsOf("east", "a", "web")...)
	w.add(NewAnnounce("east"))
	w.garbage(PolicyImport("old"))
	w.keepBeating("east")
	return w, nil
}

// announceLost relies on the member to make it anew.
var announceLost = move{name: "the announce is lost", do: func(w *world) { w.ok(leader.Purge(ctx, NewAnnounce("east"))) }}

var restoreGoesOn = move{name: "the restore goes on", do: func(w *world) { w.live(Import("Endpoints", "b", "web"), InfoImport("west")) }}

// exportsReturn brings back the exports of what was imported, but no import.
var exportsReturn = move{
	name: "exports return",
	do: func(w *world) {
		left, _ := w.standing(false)
		w.expect(true, slices.DeleteFunc(left, func(object Object) bool { return home(object) == leader })...)
		w.live(append(exportsOf("west", "b", "web"), PolicyExport("", "old"), ClusterInfoExport("north"), LabelExport("west", Label("b", "app=old")))...)
	},
	sources: func(Object) string { return "resourceexports" },
}

// revive declares what is left of the garbage live.
func (w *world) revive() {
	left, _ := w.standing(false)
	w.expect(true, left...)
}

func (w *world) eastIsAnnounced() bool {
	announce := w.current(NewAnnounce("east"))
	return announce != nil && !Terminating(announce)
}

var sourcesReturn = move{
	name: "sources return",
	do: func(w *world) {
		w.revive()
		w.live(append(importsOf("b", "web"), PolicyImport("old"), InfoImport("north"), LabelImport(Label("b", "app=old")),
			ServiceExport("a", "gone"), Labelled(Pod("a", "old"), "app", "old"), Gateway("node"))...)
	},
	sources: func(dependent Object) string {
		return map[string]string{
			"": "resourceimports", "Service": "serviceexports", "Endpoints": "serviceexports", "LabelIdentity": "pods", "ClusterInfo": "gateways",
		}[Field(dependent, "spec", "kind")]
	},
}

// objectsReplaced puts a namesake, which is marked keep, in the place of all garbage.
var objectsReplaced = move{name: "objects are replaced", do: func(w *world) {
	left, _ := w.standing(false)
	w.remove(left...)
	for _, old := range left {
		namesake := kept(old.DeepCopy())
		namesake.SetResourceVersion("")
		namesake.SetManagedFields(nil)
		w.live(namesake)
	}
}}

var heartbeatLands = move{
	name: "a heartbeat lands",
	do: func(w *world) {
		if w.eastIsAnnounced() {
			w.revive()
			w.ok(leader.Touch(ctx, NewAnnounce("east"), time.Now()))
		}
	},
	returns: (*world).eastIsAnnounced,
}

var announceAnew = move{
	name: "the announce is made anew",
	do: func(w *world) {
		for object := range w.fated(true) {
			if Name(object) == Name(NewAnnounce("east")) {
				w.expect(false, object)
			}
		}
		// Without its finalizer, Antrea takes no exports along with it.
		w.ok(leader.Purge(ctx, NewAnnounce("east")))
		w.revive()
		w.live(NewAnnounce("east"))
	},
	sources: func(Object) string { return "memberclusterannounces" },
	returns: (*world).eastIsAnnounced,
}

var exportAnew = move{
	name: "an export is written anew",
	do: func(w *world) {
		if export := Finalized(ClusterInfoExport("east"), ExportFinalizer); w.current(export) == nil {
			w.live(export)
		}
	},
	returns: (*world).eastIsAnnounced,
}
