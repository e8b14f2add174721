package member_test

import (
	"slices"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func adviceOn(policy string) string {
	return "; it covers policy " + policy + ", which no member can export again: " +
		"save what the leader lacks first, with mcgc recover-policies"
}

func TestEmptyLeader(t *testing.T) {
	unwanted := fake.Export("east", "Service", "a", "unwanted")
	three := objects{service, endpoints, serviceImport}
	four := append(objects{fake.ACNP("old")}, three...)
	for name, c := range map[string]struct {
		stale, imports objects
		force          []string
		held           bool
	}{
		"the last Service":       {three, nil, nil, false},
		"more than that":         {four, nil, nil, true},
		"only an admin's import": {four, objects{fake.Import(fake.ACNPKind, "", "deny")}, nil, true},
		"only an unknown import": {four, objects{fake.Import("Novelty", "", "x")}, nil, true},
		"a Service import":       {four, objects{fake.Import("ServiceImport", "x", "y")}, nil, false},
		"an Endpoints import":    {four, objects{fake.Import("Endpoints", "x", "y")}, nil, false},
		"a ClusterInfo import":   {four, objects{anchor}, nil, false},
		"a label import":         {four, objects{fake.LabelImport("ns:&pod:")}, nil, false},
		"forced":                 {four, nil, []string{"EmptyLeader"}, false},
		"another hold forced":    {four, nil, []string{"NoClusterSet", "MassDeletion"}, true},
	} {
		fake.Run(t, name, func(t *testing.T) {
			set := start(t, slices.Concat(c.stale, c.imports, objects{unwanted, unmarkedImport.Named("others")})...)
			engine := set.engine()
			engine.Force = c.force
			sweep := engine.Sweep(t.Context()).Report

			assert.Equal(t, fake.IDs(unwanted), set.hub.Deleted(), "exports are not held")
			if !c.held {
				assert.Empty(t, sweep.Holds)
				assert.Equal(t, fake.IDs(c.stale...), set.east.Deleted())
				return
			}
			assert.Empty(t, set.east.Deleted())
			assert.Equal(t, fake.IDs(c.stale...), fake.Listed(sweep, report.Held))
			assert.Equal(t, []report.Hold{{
				Name:    "EmptyLeader",
				Objects: 4,
				Message: "namespace antrea-multicluster on the leader has no ResourceImport from any member, " +
					"yet 4 objects here were imported; check that it is the right leader, " +
					"and that it is not being rebuilt" + adviceOn("old"),
				LastCopies: []string{"old"},
			}}, sweep.Holds)
		})
	}
}

func TestRestoredExportsAndMassDeletion(t *testing.T) {
	restored := many(20, func(name string) fake.Object {
		return fake.Export("east", "Service", "old", name).Restored()
	})
	own := func(name string) fake.Object { return fake.Export("east", "Service", "a", name) }
	for name, c := range map[string]struct{ own, held objects }{
		"they do not count":  {many(9, own), nil},
		"they do not dilute": {many(10, own), many(10, own)},
		"they are not held":  {many(30, own), many(30, own)},
	} {
		fake.Run(t, name, func(t *testing.T) {
			set := start(t, slices.Concat(restored, c.own, objects{serviceExport, wish})...)
			assert.Equal(t, fake.IDs(c.held...), fake.Listed(set.engine().Sweep(t.Context()).Report, report.Held))
			left := slices.Concat(c.held, objects{serviceExport})
			assert.Equal(t, fake.IDs(left...), fake.IDs(set.hub.Objects("ResourceExport")...))
		})
	}
}

func TestNoClusterSet(t *testing.T) {
	gateway := fake.New("Gateway", fake.MemberNamespace, "node")
	imported := append(many(12, fake.LabelIdentity),
		service, endpoints, serviceImport, fake.ACNP("x"), fake.ClusterInfoImport("west"), gateway)
	staying := objects{
		fake.ACNP("kept").Kept(),
		unmarkedImport.Named("others"),
		fake.New("Service", "a", "antrea-mc-mine"),
		wish,
	}

	for name, unserved := range map[string][]string{"none exists": nil, "the API is gone": {"ClusterSet"}} {
		fake.Run(t, name, func(t *testing.T) {
			east := fake.NewServer(t, "member", slices.Concat(imported, staying)...)
			east.Unserved = unserved
			engine := fake.Engine(member.New(east.Cluster, fake.MemberOptions(nil)))

			sweep := engine.Sweep(t.Context()).Report
			assert.Empty(t, east.Writes())
			assert.Equal(t, fake.IDs(imported...), fake.Listed(sweep, report.Held))
			assert.Equal(t, []report.Hold{{
				Name:    "NoClusterSet",
				Objects: len(imported),
				Message: "namespace kube-system has no ClusterSet; " +
					"check that this cluster has left its ClusterSet for good" + adviceOn("x"),
				LastCopies: []string{"x"},
			}}, sweep.Holds)

			engine.Force = []string{"NoClusterSet"}
			sweep = engine.Sweep(t.Context()).Report
			assert.Equal(t, fake.IDs(imported...), east.Deleted())
			assert.Contains(t, fake.Findings(sweep), gone("gateway", gateway, "this cluster has no ClusterSet"))
			assert.Len(t, sweep.Clusters, 1, "no leader is contacted")
		})
	}
}

func TestForceIsRefusedWhileAnotherNamespaceHasAMembersClusterSet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		elsewhere := fake.ClusterSet("east")
		elsewhere.Namespace = "antrea"
		east := fake.NewServer(t, "member", elsewhere, service)
		engine := fake.Engine(member.New(east.Cluster, fake.MemberOptions(nil)))
		engine.Force = []string{"NoClusterSet"}

		sweep := engine.Sweep(t.Context()).Report
		const want = "namespace kube-system has no ClusterSet, but namespace antrea has a member's; pass -n antrea"
		require.Equal(t, []report.Error{{Message: want}}, sweep.Errors)
		assert.Empty(t, east.Writes())
	})
}
