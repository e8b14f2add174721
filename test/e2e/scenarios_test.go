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
	// command, if set, is run in place of a one-shot sweep with the flags.
	command []string
	// withAntrea runs the stand-in for Antrea's controller and its webhook.
	withAntrea bool
	// setUp also returns the exports that must at all times exist or be parked.
	setUp func(*testing.T) (*world, []Object)
	moves []move
	// content, if set, is a part of the state in which runs must end. It is for a scenario that rewrites objects.
	content func(*world) []string
	// ends is the exit code of a run without faults.
	ends int
}

func scenarios() []scenario {
	return []scenario{
		{
			name:    "member",
			cluster: member,
			setUp:   func(t *testing.T) (*world, []Object) { return mixedMember(t), nil },
			moves:   []move{sourcesReturn, exportsReturn, objectsReplaced},
		},
		{
			name:    "half-restored leader",
			cluster: member,
			setUp:   halfRestored,
			moves:   []move{restoreGoesOn},
			ends:    3,
		},
		{
			name:    "eviction",
			cluster: leader,
			flags:   []string{fiveMinutes},
			setUp:   bareEviction,
			moves:   []move{heartbeatLands, announceAnew, objectsReplaced},
		},
		{
			name:    "lost announce",
			cluster: leader,
			flags:   []string{fiveMinutes, "--grace=1s"},
			setUp:   beatingBehindAProxy,
			moves:   []move{announceLost},
		},
		{
			name:       "eviction beside Antrea",
			cluster:    leader,
			flags:      []string{fiveMinutes},
			withAntrea: true,
			setUp:      silentEast,
		},
		{
			name:       "put-back",
			cluster:    leader,
			withAntrea: true,
			setUp:      returnedEast,
			moves:      []move{heartbeatLands, announceAnew, exportAnew},
		},
		{
			name:    "repair",
			cluster: member,
			flags:   []string{"--repair"},
			setUp: func(t *testing.T) (*world, []Object) {
				w, _, _ := driftedMember(t)
				return w, nil
			},
			moves:   []move{importMovesOn, namesTaken, memberEvicted},
			content: (*world).content,
		},
		{
			name:    "leader repair",
			cluster: leader,
			flags:   []string{"--repair"},
			setUp:   driftedLeader,
			moves:   []move{exportMovesOn, antreaMerges, portsDisagree},
			content: (*world).importedContent,
		},
		{
			name:    "undrain",
			cluster: leader,
			setUp:   drainedEast,
			moves:   []move{exportRewritten},
			content: (*world).content,
		},
		{
			name:    "drain command",
			cluster: leader,
			command: []string{"drain", "west", "--yes"},
			setUp:   func(t *testing.T) (*world, []Object) { return servedByBoth(t), nil },
			moves:   []move{westRewrites, coverIsOrderedToo},
			content: (*world).drainState,
		},
		{
			name:    "undrain command",
			cluster: leader,
			command: []string{"undrain", "west", "--yes"},
			setUp:   westInMaintenance,
			moves:   []move{westRewrites},
			content: (*world).drainState,
		},
		{
			name:    "repair command",
			cluster: member,
			command: []string{"repair", "--contexts=hub,east", "--yes", "--grace=0s", "--recheck=0", "--concurrency=1"},
			setUp:   func(t *testing.T) (*world, []Object) { return badNight(t), nil },
			moves:   []move{policyIsKept},
			content: (*world).nightsContent,
			ends:    4,
		},
		{
			name:    "undo",
			cluster: member,
			command: []string{"undo", "--yes"},
			setUp: func(t *testing.T) (*world, []Object) {
				w, deleted := swept(t)
				w.operands = []string{sweepOf(w.history(0, member).On(deleted[0]))}
				return w, nil
			},
			content: (*world).keepMarks,
		},
		{name: "healing", cluster: member, setUp: overtakenAndKilled},
		{name: "policy counter", cluster: member, setUp: newPolicySeen, content: (*world).remembered},
		{name: "restored leader", cluster: member, setUp: wentBack, content: (*world).remembered, ends: 3},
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
	policy := []Object{PolicyExport("", "lockdown"), Policy("lockdown")}
	w.live(slices.Concat(importedWeb(), localsOf("b", "web"), policy)...)
	w.garbage(ClusterInfoExport("east"))
	return w, nil
}

// beatingBehindAProxy is a live member whose heartbeats the Date header makes an hour old.
func beatingBehindAProxy(t *testing.T) (*world, []Object) {
	w := newWorld(t)
	w.setClock(leader, time.Hour)
	w.live(exportsOf("east", "a", "web")...)
	w.add(NewAnnounce("east"))
	w.garbage(Import("Endpoints", "b", "old"))
	w.keepBeating("east")
	return w, nil
}

// keepMarks has the labels of what an undo must mark, or the next sweep would delete it again.
func (w *world) keepMarks() []string {
	return []string{
		JSON(w.orEmpty(Service("b", "web")), "metadata.labels"),
		JSON(w.orEmpty(Policy("old")), "metadata.labels"),
	}
}
