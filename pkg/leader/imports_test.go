package leader_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestImportRule(t *testing.T) {
	const label = "ns:a=b&pod:c=d"
	type word struct {
		outcome         report.Outcome
		reason, message string
	}
	gone := func(what string) word {
		return word{report.Deleted, "SourceGone", "there is no ResourceExport for " + what}
	}
	foreign := func(why string) word { return word{report.Foreign, "NotUnderstood", why} }
	service := fake.Import("ServiceImport", "a", "b-c")

	for name, c := range map[string]struct {
		imported, export fake.Object
		want             word
	}{
		"Service":                   {service, fake.Export("east", "Service", "a", "b-c"), word{}},
		"Service of a similar name": {service, fake.Export("east", "Service", "a-b", "c"), gone("Service a/b-c")},
		"Service, only Endpoints":   {service, fake.Export("east", "Endpoints", "a", "b-c"), gone("Service a/b-c")},
		"Endpoints":                 {fake.Import("Endpoints", "shop", "web"), eastEndpoints, word{}},
		"Endpoints, only Service": {
			imported: fake.Import("Endpoints", "shop", "web"),
			export:   eastService,
			want:     gone("the endpoints of shop/web"),
		},
		"ClusterInfo": {fake.ClusterInfoResourceImport("east"), fake.ClusterInfoExport("east"), word{}},
		"ClusterInfo of a namesake": {
			imported: fake.ClusterInfoResourceImport("east-1"),
			export:   fake.ClusterInfoExport("east"),
			want:     gone("ClusterInfo east-1-clusterinfo"),
		},
		"label": {fake.LabelImport(label), fake.LabelExport("east", label), word{}},
		"another label": {
			imported: fake.LabelImport(label),
			export:   fake.LabelExport("east", label+",e=f"),
			want:     gone("LabelIdentity " + label),
		},
		"policy": {
			imported: fake.Import(fake.ACNPKind, "", "deny"),
			export:   fake.Export("", fake.ACNPKind, "ignored", "deny"),
			want:     word{},
		},
		"another policy": {
			imported: fake.Import(fake.ACNPKind, "", "deny"),
			export:   fake.Export("", fake.ACNPKind, "", "deny-all"),
			want: word{
				report.Held,
				"PolicyWithoutExport",
				"there is no ResourceExport for policy deny; held by PolicyWithoutExport",
			},
		},
		"kept": {
			imported: service.Kept(),
			export:   eastService,
			want: word{
				report.Protected,
				"Keep",
				"there is no ResourceExport for Service a/b-c, but it is marked mcgc/keep",
			},
		},
		"unknown kind": {
			imported: fake.Import("Novelty", "a", "b"),
			export:   eastService,
			want:     foreign(`mcgc does not know its kind, "Novelty"`),
		},
		"no name": {
			imported: fake.Import("Endpoints", "a", ""),
			export:   eastService,
			want:     foreign("its spec lacks the namespace or the name of a Service"),
		},
		"label that does not parse": {
			imported: fake.LabelImport("app=web"),
			export:   eastService,
			want:     foreign(`its label string "app=web" does not have the form ns:<labels>&pod:<labels>`),
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub, engine := start(t, fake.LeaderOptions(), fake.Heard("east", 0), c.imported, c.export)
			var want findings
			if c.want != (word{}) {
				want = findings{c.imported.Is("resource-import", c.want.outcome, c.want.reason, c.want.message)}
			}
			fake.Expect(t, engine.Sweep(t.Context()).Report, want, hub)
		})
	}

	fake.Run(t, "a terminating export still exists", func(t *testing.T) {
		imported := fake.Import("ServiceImport", "shop", "web")
		hub, engine := start(t, fake.LeaderOptions(), imported, eastService.Terminating(time.Minute))
		want := all(report.Waiting, "Terminating",
			"it is deleted, and waits for its finalizers: example.com/slow", eastService)
		fake.Expect(t, engine.Sweep(t.Context()).Report, want, hub)
	})
}

func TestUnknownIsNotEmpty(t *testing.T) {
	orphan := fake.Import("ServiceImport", "a", "gone")
	for kind, deleted := range map[string]objects{
		"ResourceExport":        nil,
		"MemberClusterAnnounce": {orphan},
		"ResourceImport":        {east, eastService},
	} {
		fake.Run(t, kind+" cannot be listed", func(t *testing.T) {
			hub, engine := start(t, fake.LeaderOptions(), append(namesake, east, eastService, orphan)...)
			hub.Refuse("list", kind, fake.Forbidden)
			assert.True(t, engine.Sweep(t.Context()).Report.Troubled())
			assert.Equal(t, fake.IDs(deleted...), hub.Deleted())
		})
	}

	fake.Run(t, "announces are not served", func(t *testing.T) {
		hub, engine := start(t, fake.LeaderOptions(), eastService)
		hub.Unserved = []string{"MemberClusterAnnounce"}
		sweep := engine.Sweep(t.Context()).Report
		const want = "does not serve that API; on a leader, name Antrea's namespace with -n"
		assert.Contains(t, sweep.Errors[0].Message, want)
		assert.Empty(t, hub.Writes())
	})
}
