package property_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestMember(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			w := newMemberWorld(t, rt)
			w.checkConfusion()
			w.check(func(int) stale.Role { return member.New(w.east.Cluster, fake.MemberOptions(w.hub)) })
		})
	})
}

func newMemberWorld(t *testing.T, rt *rapid.T) *memberWorld {
	east, hub := fake.NewServer(t, "member", fake.ClusterSet("east")), fake.NewServer(t, "leader")
	w := &memberWorld{
		world:     newWorld(rt, east, hub),
		east:      east,
		hub:       hub,
		wiped:     rarely(rt, "the leader is wiped"),
		witnessed: map[string]fate{},
	}
	for _, namespace := range namespaces {
		east.Put(fake.Namespace(namespace))
		for _, name := range names {
			w.addExports(namespace, name)
			w.addImportedService(namespace, name)
			label := fake.AppLabel(namespace, name)
			w.addLocal(fake.LabelIdentity(label), w.source(fake.LabelImport(label), label))
		}
	}
	clusterInfoOf := func(id string) (fake.Object, string) {
		return fake.ClusterInfoExport(id), "gateway of " + id
	}
	w.addExport(clusterInfoOf, fake.New("Gateway", fake.MemberNamespace, "node"))
	for _, id := range clusterIDs {
		w.addLocal(fake.ClusterInfoImport(id), w.source(fake.ClusterInfoResourceImport(id), "gateway of "+id))
		if rarely(rt, "a policy is exported") && w.add(hub, fake.Export("", fake.ACNPKind, "", id), false) {
			w.witnessed["policy "+id] = stays
		}
		w.addLocal(fake.ACNP(id), w.source(fake.Import(fake.ACNPKind, "", id), "policy "+id))
	}

	east.Put(fake.New("ClusterNetworkPolicy", "", "antrea-mc-mine"))
	hub.Put(
		fake.Export("east", fake.ACNPKind, "", "deny"),
		fake.Export("east", "Novelty", "a", "d"),
		fake.LabelExport("east", "a label of a later release"),
	)
	return w
}

type memberWorld struct {
	*world
	east, hub *fake.Server
	wiped     bool
	// witnessed has the fate of the longest lasting export of each thing.
	witnessed map[string]fate
}

// checkConfusion checks that nothing is written while it is unclear which member this is.
func (w *memberWorld) checkConfusion() {
	options, forgotten := fake.MemberOptions(w.hub), fake.ClusterSet("west")
	forgotten.Namespace = "antrea"
	if maybe(w.t, "--cluster-id is another's") {
		options.ClusterID = pick(w.t, "--cluster-id", clusterIDs[1:]...)
	} else {
		w.east.Put(forgotten)
		defer w.east.Remove(forgotten)
	}
	engine := fake.Engine(member.New(w.east.Cluster, options))
	engine.Force = everyHold
	require.Len(w.t, engine.Once(w.t.Context()).Errors, 1)
	require.Empty(w.t, append(w.east.Writes(), w.hub.Writes()...))
}

// fate is the run in which an object goes.
type fate int

const (
	goesFirst fate = iota
	goesSecond
	stays
)

// source may give the leader the import, and returns the fate of what is made of it.
func (w *memberWorld) source(imported fake.Object, thing string) fate {
	if !w.wiped && maybe(w.t, imported.ID()) && w.add(w.hub, imported, false) {
		return stays
	}
	return w.witnessed[thing]
}

// addLocal returns the run after which the object is gone.
func (w *memberWorld) addLocal(local fake.Object, planned fate) fate {
	lingers := w.dependent(w.east, local, planned != stays)
	if planned == goesSecond && w.garbage.Has(local.ID()) {
		w.garbage.Delete(local.ID())
		w.orphaned.Insert(local.ID())
	}
	if lingers {
		return stays
	}
	return planned
}

func (w *memberWorld) addImportedService(namespace, name string) {
	service := w.source(fake.Import("ServiceImport", namespace, name), "Service "+namespace+"/"+name)
	endpoints := w.source(fake.Import("Endpoints", namespace, name), "Endpoints "+namespace+"/"+name)
	serviceImport := fake.New("ServiceImport", namespace, name)

	state := pick(w.t, namespace+"/"+name+" is",
		"whole", "restored from a backup", "without its Service", "another tool's")
	switch state {
	case "another tool's":
		w.east.Put(
			serviceImport,
			fake.New("Service", namespace, "antrea-mc-"+name),
			fake.New("Endpoints", namespace, "antrea-mc-"+name),
		)
		return
	case "without its Service":
		w.addLocal(fake.ServiceImport(namespace, name), service)
		return
	case "whole":
		serviceImport = fake.ServiceImport(namespace, name)
	}
	if rarely(w.t, "the Service is kept, and all that goes with it") {
		w.east.Put(fake.Service(namespace, name).Kept(), serviceImport, fake.Endpoints(namespace, name))
		return
	}
	importFate := w.addLocal(serviceImport, service)
	endpointsFate := w.addLocal(fake.Endpoints(namespace, name), endpoints)
	address := fmt.Sprint("10.96.0.", w.taken.Len())
	w.addLocal(fake.Service(namespace, name).WithIP(address), max(importFate, endpointsFate))
}

func (w *memberWorld) addExports(namespace, name string) {
	w.addExport(func(id string) (fake.Object, string) {
		kind := pick(w.t, "kind", "Service", "Endpoints")
		return fake.Export(id, kind, namespace, name), kind + " " + namespace + "/" + name
	}, fake.New("ServiceExport", namespace, name))
	w.addExport(func(id string) (fake.Object, string) {
		return fake.LabelExport(id, fake.AppLabel(namespace, name)), fake.AppLabel(namespace, name)
	}, fake.New("Pod", namespace, name).Labelled("app", name))
}

// addExport may have east and a namesake export the same thing. Only east may have the source.
func (w *memberWorld) addExport(exportOf func(id string) (export fake.Object, thing string), source fake.Object) {
	state := pick(w.t, source.ID(), "gone", "there", "terminating")
	switch state {
	case "there":
		w.east.Put(source)
	case "terminating":
		w.east.Put(source.Terminating(0))
	}
	namesakeExport, namesakeThing := exportOf(pick(w.t, "namesake", clusterIDs[1:]...))
	if maybe(w.t, "a namesake exports it") {
		added := w.add(w.hub, namesakeExport, false)
		if added {
			w.witnessed[namesakeThing] = stays
		}
	}
	export, thing := exportOf("east")
	if w.taken.Has(export.ID()) || maybe(w.t, "east has not exported it") {
		return
	}
	if rarely(w.t, "restored") {
		export = export.Restored()
	}
	w.dependent(w.hub, export, state == "gone")
	switch {
	case w.hub.Current(export).DeletionTimestamp != nil:
	case w.garbage.Has(export.ID()):
		w.witnessed[thing] = max(w.witnessed[thing], goesSecond)
	default:
		w.witnessed[thing] = stays
	}
}
