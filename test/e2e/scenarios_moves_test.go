package e2e

import (
	"slices"
	"time"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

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
	// check looks at the run in which the move came.
	// listed has the resources that were listed between the move and the next write.
	check func(w *world, listed []string)
}

// announceLost relies on the member to create its announce again.
var announceLost = move{
	name: "the announce is lost",
	do:   func(w *world) { w.ok(leader.Purge(ctx, NewAnnounce("east"))) },
}

var restoreGoesOn = move{
	name: "the restore goes on",
	do:   func(w *world) { w.live(Import("Endpoints", "b", "web"), InfoImport("west")) },
}

// exportsReturn brings back the exports of what was imported, but no import.
var exportsReturn = move{
	name: "exports return",
	do: func(w *world) {
		left, _ := w.standing(false)
		w.expect(true, slices.DeleteFunc(left, func(object Object) bool { return home(object) == leader })...)
		w.live(append(exportsOf("west", "b", "web"),
			PolicyExport("", "old"),
			ClusterInfoExport("north"),
			LabelExport("west", Label("b", "app=old")),
		)...)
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
		w.live(append(importsOf("b", "web"),
			PolicyImport("old"),
			InfoImport("north"),
			LabelImport(Label("b", "app=old")),
			ServiceExport("a", "gone"),
			Labelled(Pod("a", "old"), "app", "old"),
			Gateway("node"),
		)...)
	},
	sources: func(dependent Object) string {
		return map[string]string{
			"":              "resourceimports",
			"Service":       "serviceexports",
			"Endpoints":     "serviceexports",
			"LabelIdentity": "pods",
			"ClusterInfo":   "gateways",
		}[Field(dependent, "spec", "kind")]
	},
}

// objectsReplaced replaces all garbage with new objects that have the same names and are marked keep.
var objectsReplaced = move{name: "objects are replaced", do: func(w *world) {
	left, _ := w.standing(false)
	w.remove(left...)
	for _, old := range left {
		replacement := kept(old.DeepCopy())
		replacement.SetResourceVersion("")
		replacement.SetManagedFields(nil)
		w.live(replacement)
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
		export := Finalized(ClusterInfoExport("east"), ExportFinalizer)
		if w.current(export) == nil {
			w.live(export)
		}
	},
	returns: (*world).eastIsAnnounced,
}
