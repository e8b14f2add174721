package property_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/property/fake"
)

func TestMember(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			east, hub := fake.NewServer(t, "member", fake.ClusterSet("east")), fake.NewServer(t, "leader")
			w := &memberWorld{world: newWorld(rt, east, hub), east: east, hub: hub, wiped: rarely(rt, "the leader is wiped")}
			for _, namespace := range namespaces {
				east.Put(fake.Namespace(namespace))
				for _, name := range names {
					w.addImportedService(namespace, name)
					w.addExports(namespace, name)
					label := fake.AppLabel(namespace, name)
					w.addImported(fake.LabelImport(label), fake.LabelIdentity(label))
				}
			}
			for _, id := range clusterIDs {
				w.addImported(fake.ClusterInfoResourceImport(id), fake.ClusterInfoImport(id))
				w.addImported(fake.Import(fake.ACNPKind, "", id), fake.ACNP(id))
			}
			w.addExport(fake.ClusterInfoExport, fake.New("Gateway", fake.MemberNamespace, "node"))

			east.Put(fake.New("ClusterNetworkPolicy", "", "antrea-mc-mine"))
			hub.Put(fake.Export("east", fake.ACNPKind, "", "deny"), fake.Export("east", "Novelty", "a", "d"), fake.LabelExport("east", "a label of a later release"))
			w.check(func(int) stale.Role { return member.New(east.Cluster, fake.MemberOptions(hub)) })
		})
	})
}

type memberWorld struct {
	*world
	east, hub *fake.Server
	wiped     bool
}

// imports reports whether the leader has the import.
func (w *memberWorld) imports(imported fake.Object) bool {
	return !w.wiped && maybe(w.t, imported.ID()) && w.add(w.hub, imported, false)
}

func (w *memberWorld) addImported(imported, local fake.Object) {
	w.dependent(w.east, local, !w.imports(imported))
}

func (w *memberWorld) addImportedService(namespace, name string) {
	serviceGone := !w.imports(fake.Import("ServiceImport", namespace, name))
	endpointsGone := !w.imports(fake.Import("Endpoints", namespace, name))
	serviceImport := fake.New("ServiceImport", namespace, name)

	switch pick(w.t, namespace+"/"+name+" is", "whole", "restored from a backup", "without its Service", "another tool's") {
	case "another tool's":
		w.east.Put(serviceImport, fake.New("Service", namespace, "antrea-mc-"+name), fake.New("Endpoints", namespace, "antrea-mc-"+name))
		return
	case "without its Service":
		w.dependent(w.east, fake.ServiceImport(namespace, name), serviceGone)
		return
	case "whole":
		serviceImport = fake.ServiceImport(namespace, name)
	}
	importStays := w.dependent(w.east, serviceImport, serviceGone)
	endpointsStay := w.dependent(w.east, fake.Endpoints(namespace, name), endpointsGone)
	w.dependent(w.east, fake.Service(namespace, name), serviceGone && !importStays && !endpointsStay)
}

func (w *memberWorld) addExports(namespace, name string) {
	w.addExport(func(id string) fake.Object {
		return fake.Export(id, pick(w.t, "kind", "Service", "Endpoints"), namespace, name)
	}, fake.New("ServiceExport", namespace, name))
	w.addExport(func(id string) fake.Object {
		return fake.LabelExport(id, fake.AppLabel(namespace, name))
	}, fake.New("Pod", namespace, name).Labelled("app", name))
}

// addExport has east and a namesake export the same thing. Only east may have the source.
func (w *memberWorld) addExport(exportOf func(id string) fake.Object, source fake.Object) {
	state := pick(w.t, source.ID(), "gone", "there", "terminating")
	switch state {
	case "there":
		w.east.Put(source)
	case "terminating":
		w.east.Put(source.Terminating(0))
	}
	w.add(w.hub, exportOf(pick(w.t, "namesake", clusterIDs[1:]...)), false)
	export := exportOf("east")
	if rarely(w.t, "restored") {
		export = export.Restored()
	}
	w.dependent(w.hub, export, state == "gone")
}
