package property_test

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestLeader(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			// mcgc's own clock is decades behind the leader's, or decades ahead.
			time.Sleep(pick(rt, "local clock", 0, 80*365*day))
			hub := fake.NewServer(t, "leader")
			w := &leaderWorld{
				world:   newWorld(rt, hub),
				hub:     hub,
				options: fake.LeaderOptions(),
				offered: sets.New[string](),
				lasting: sets.New[string](),
			}
			w.options.StaleAfter = pick(rt, "--stale-after", 10*time.Minute, day)
			w.options.ParkFor = pick(rt, "--park-for", stale.None, day)
			for _, id := range clusterIDs {
				w.addMember(id)
			}
			w.addImports()
			w.check(func(percent int) stale.Role {
				w.options.MaxDeletePercent = percent
				return leader.New(hub.Cluster, w.options)
			})
		})
	})
}

type leaderWorld struct {
	*world
	hub     *fake.Server
	options leader.Options
	// offered has what some export offers, and lasting what one offers that stays.
	offered, lasting sets.Set[string]
}

// offer is something that can be exported, and the import that it then has.
type offer struct {
	name             string
	export, imported fake.Object
}

func offersOf(id string) []offer {
	offers := []offer{{"gateway of " + id, fake.ClusterInfoExport(id), fake.ClusterInfoResourceImport(id)}}
	for _, namespace := range namespaces[:2] {
		for _, name := range names[:2] {
			label := fake.AppLabel(namespace, name)
			offers = append(offers,
				offer{
					name:     "Service " + namespace + "/" + name,
					export:   fake.Export(id, "Service", namespace, name),
					imported: fake.Import("ServiceImport", namespace, name),
				},
				offer{
					name:     "Endpoints " + namespace + "/" + name,
					export:   fake.Export(id, "Endpoints", namespace, name),
					imported: fake.Import("Endpoints", namespace, name),
				},
				offer{label, fake.LabelExport(id, label), fake.LabelImport(label)})
		}
	}
	return offers
}

func policyOf(id string) offer {
	return offer{"policy " + id, fake.Export(id, fake.ACNPKind, "", id), fake.Import(fake.ACNPKind, "", id)}
}

func (w *leaderWorld) export(o offer, garbage bool) {
	if w.add(w.hub, o.export, garbage) {
		w.offered.Insert(o.name)
		if !garbage || len(o.export.Finalizers) > 0 {
			w.lasting.Insert(o.name)
		}
	}
}

func (w *leaderWorld) addMember(id string) {
	t := w.t
	// A live member stays live through all the runs, which take a few minutes.
	dead, silence := maybe(t, id+" is dead"), pick(t, "silence", 0, 20*time.Second, w.options.StaleAfter-5*time.Minute)
	if dead {
		silence = w.options.StaleAfter + pick(t, "overdue", 0, time.Minute, time.Hour, 30*day)
	}
	skew := pick(t, "skew", 0, time.Minute, -time.Hour, 90*day, -90*day)
	announce, exported := fake.Announce(id), silence+pick(t, "exported earlier", 0, time.Hour, 60*day)

	history := pick(t, "history",
		"beating", "v1.7", "announced twice", "no heartbeat yet", "restored", "no announce", "left")
	switch history {
	case "beating", "announced twice":
		announce = announce.Stamped(silence + skew).Recorded(silence)
	case "v1.7":
		announce = announce.Annotated("touch-ts", fake.Ago(silence+skew).String()+" m=+10.5").Recorded(silence)
	case "no heartbeat yet":
		announce = announce.Created(silence)
	case "restored":
		announce = announce.Stamped(silence).Created(0).Recorded(0)
	case "no announce":
		exported = silence
	case "left":
		announce, dead = fake.Heard(id, silence).Terminating(0), true
	}

	protection := pick(t, "protection", "", "", "", "", "", "flag", "mark", "policy", "unknown kind")
	evicted := dead && protection == ""
	switch protection {
	case "flag":
		w.options.KeepMembers = append(w.options.KeepMembers, id)
	case "mark":
		w.add(w.hub, fake.Export(id, "Service", "kept", "kept").Kept().Created(exported), false)
	case "policy":
		w.export(policyOf(id), false)
	case "unknown kind":
		w.add(w.hub, fake.Export(id, "Novelty", "a", "c"), false)
	}

	if history != "no announce" {
		w.add(w.hub, announce, evicted)
	}
	if history == "announced twice" {
		w.add(w.hub, fake.Heard(id, 100*day).Named("old-"+id), evicted)
	}
	for _, o := range offersOf(id) {
		if maybe(t, id+" exports "+o.name) {
			// The leader's controller writes the status, with no member alive.
			o.export = o.export.Written(exported, "").Written(0, "status")
			if rarely(t, "finalized") {
				o.export = o.export.Finalized(fake.ExportFinalizer)
			}
			w.export(o, evicted)
		}
	}
}

func (w *leaderWorld) addImports() {
	for _, id := range clusterIDs {
		for _, o := range append(offersOf(id), policyOf(id)) {
			if w.taken.Has(o.imported.ID()) || !maybe(w.t, o.name+" is imported") {
				continue
			}
			if !w.offered.Has(o.name) {
				w.dependent(w.hub, o.imported, true)
			} else if w.add(w.hub, o.imported, false) && !w.lasting.Has(o.name) {
				w.orphaned.Insert(o.imported.ID())
			}
		}
	}
	w.add(w.hub, fake.Import("Novelty", "a", "d"), false)
	w.add(w.hub, fake.LabelImport("a label of a later release"), false)
	w.add(w.hub, fake.Export("", fake.ACNPKind, "", "unimported"), false)
}
