package member_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

var (
	wish                   = fake.New("ServiceExport", "a", "b-c")
	ownService, readySlice = fake.New("Service", "a", "b-c"), fake.Slice("a", "b-c", "IPv4", new(true))
	serviceExport          = fake.Export("east", "Service", "a", "b-c")
	endpointsExport        = fake.Export("east", "Endpoints", "a", "b-c")
)

func TestServiceExportRule(t *testing.T) {
	const noWish = "this cluster has no ServiceExport a/b-c"
	bothGone := findings{gone("service-export", serviceExport, noWish), gone("service-export", endpointsExport, noWish)}
	novelty := fake.Export("east", "Novelty", "a", "b-c")
	cases := map[string]ruleCase{
		"wanted": {objects{serviceExport, endpointsExport, wish}, nil},
		"unwanted": {
			world: objects{serviceExport, endpointsExport, fake.Export("east-1", "Service", "a", "b-c")},
			want:  bothGone,
		},
		"a-b/c is wanted": {
			world: objects{serviceExport, endpointsExport, fake.New("ServiceExport", "a-b", "c")},
			want:  bothGone,
		},
		"terminating source":      {objects{serviceExport, wish.Terminating(time.Hour)}, nil},
		"invalid source":          {objects{serviceExport, wish.Invalid("ServiceNotFound")}, nil},
		"restored and wanted":     {objects{serviceExport.Restored(), wish}, nil},
		"restored, other trouble": {objects{serviceExport.Restored(), wish.Invalid("ServiceTypeNotSupported")}, nil},
		"an admin's":              {objects{fake.Export("east", fake.ACNPKind, "", "deny")}, nil},
		"unknown kind": {
			world: objects{novelty},
			want: findings{
				novelty.Is("service-export", report.Foreign, "NotUnderstood", `mcgc does not know its kind, "Novelty"`),
			},
		},
	}
	reasons := []string{"ServiceNotFound", "ServiceWithoutEndpoints", "service_not_found", "service_without_endpoints"}
	for _, reason := range reasons {
		cases["restored, "+reason] = ruleCase{objects{serviceExport.Restored(), endpointsExport, wish.Invalid(reason)},
			findings{gone("service-export", serviceExport, "mcgc put it back, but its ServiceExport reports "+reason)}}
	}
	const noEndpoints = "ServiceWithoutEndpoints"
	cases["restored, the status is outdated"] = ruleCase{
		world: objects{serviceExport.Restored(), wish.Invalid("ServiceNotFound"), ownService, readySlice},
		want:  nil,
	}
	cases["restored, truly not ready"] = ruleCase{
		world: objects{
			serviceExport.Restored(),
			wish.Invalid(noEndpoints),
			ownService,
			fake.Slice("a", "b-c", "IPv4", new(false)),
		},
		want: findings{
			gone("service-export", serviceExport, "mcgc put it back, but its ServiceExport reports "+noEndpoints),
		},
	}
	runRules(t, cases)

	fake.Run(t, "restored, and no right to see whether it is ready", func(t *testing.T) {
		set := start(t, serviceExport.Restored(), wish.Invalid(noEndpoints), ownService)
		set.east.Refuse("list", "EndpointSlice", fake.Forbidden)
		sweep := set.engine().Sweep(t.Context()).Report
		assert.Empty(t, set.hub.Writes())
		assert.Contains(t, sweep.Errors[0].Message, "grant list on endpointslices")
	})
}

func TestClusterInfoExportRule(t *testing.T) {
	export, gateway := fake.ClusterInfoExport("east"), fake.New("Gateway", fake.MemberNamespace, "node")
	want := findings{gone("cluster-info-export", export, "this cluster has no Gateway in namespace kube-system")}
	runRules(t, map[string]ruleCase{
		"Gateway":           {objects{export, gateway}, nil},
		"no Gateway":        {objects{export, fake.ClusterInfoExport("east-1")}, want},
		"Gateway elsewhere": {objects{export, fake.New("Gateway", "other", "node")}, want},
		"terminating Gateway": {
			world: objects{export, gateway.Terminating(0)},
			want: findings{
				gateway.Is("gateway", report.Waiting, "Terminating",
					"it is deleted, and waits for its finalizers: example.com/slow"),
			},
		},
	})
}

func TestLabelExportRule(t *testing.T) {
	const shop = "ns:kubernetes.io/metadata.name=shop"
	namespace, unnamed := fake.Namespace("shop"), fake.New("Namespace", "", "shop").Labelled("env", "prod")
	bare := fake.New("Pod", "shop", "p")
	web := bare.Labelled("app", "web")

	cases := map[string]ruleCase{}
	for name, c := range map[string]struct {
		label string
		world objects
		live  bool
	}{
		"exact": {shop + "&pod:app=web", objects{namespace, web}, true},
		"several labels": {
			label: "ns:env=prod,kubernetes.io/metadata.name=shop&pod:app=web,tier=",
			world: objects{namespace.Labelled("env", "prod"), web.Labelled("tier", "")},
			live:  true,
		},
		"terminating Pod": {
			label: shop + "&pod:app=web",
			world: objects{namespace.Terminating(0), web.Terminating(0)},
			live:  true,
		},
		"no labels":               {shop + "&pod:", objects{namespace, bare}, true},
		"no labels, before v1.14": {shop + "&pod:<none>", objects{namespace, bare}, true},
		"name label added, to v2.4": {
			label: "ns:env=prod,kubernetes.io/metadata.name=shop&pod:app=web",
			world: objects{unnamed, web},
			live:  true,
		},
		"name label not added": {
			label: "ns:env=prod&pod:app=web",
			world: objects{unnamed, fake.New("Namespace", "", "twin").Labelled("env", "prod"), web},
			live:  true,
		},
		"no Pod":                     {shop + "&pod:", objects{namespace}, false},
		"no namespace":               {shop + "&pod:app=web", nil, false},
		"Pod has a label more":       {shop + "&pod:app=web", objects{namespace, web.Labelled("v", "2")}, false},
		"Pod has a label less":       {shop + "&pod:app=web,v=2", objects{namespace, web}, false},
		"namespace has a label more": {shop + "&pod:app=web", objects{namespace.Labelled("env", "prod"), web}, false},
		"Pod is in another namespace": {
			label: "ns:kubernetes.io/metadata.name=shop-1&pod:app=web",
			world: objects{namespace, fake.Namespace("shop-1"), web},
			live:  false,
		},
	} {
		export := fake.LabelExport("east", c.label)
		rule := ruleCase{world: append(c.world, export, fake.LabelExport("east-1", c.label))}
		if !c.live {
			rule.want = findings{gone("label-export", export, "no Pod has the labels "+c.label)}
		}
		cases[name] = rule
	}
	odd := fake.LabelExport("east", "v3:app=web")
	cases["does not parse"] = ruleCase{
		world: objects{odd},
		want: findings{
			odd.Is("label-export", report.Foreign, "NotUnderstood",
				`its label string "v3:app=web" does not have the form ns:<labels>&pod:<labels>`),
		},
	}
	runRules(t, cases)
}

func TestMissingExports(t *testing.T) {
	missing := []string{"a/b-c"}
	serving := func(more ...fake.Object) objects { return append(objects{ownService, readySlice}, more...) }
	external, headless := ownService, ownService
	external.Spec.Type, headless.Spec.ClusterIP = "ExternalName", "None"
	for name, c := range map[string]struct {
		world objects
		want  []string
	}{
		"exported": {serving(wish, serviceExport, endpointsExport), nil},
		"not exported": {
			world: serving(wish, wish.Named("a"), ownService.Named("a"), fake.Slice("a", "a", "IPv4", new(true))),
			want:  []string{"a/a", "a/b-c"},
		},
		"half exported": {serving(wish, serviceExport), missing},
		"exported by other": {
			world: serving(
				wish,
				fake.Export("east-1", "Service", "a", "b-c"),
				fake.Export("east-1", "Endpoints", "a", "b-c"),
			),
			want: missing,
		},
		"nothing to export":        {objects{wish.Invalid("ServiceWithoutEndpoints")}, nil},
		"on its way out":           {serving(wish.Terminating(0)), nil},
		"an outdated refusal":      {serving(wish.Invalid("ServiceNotFound"), ownService.WithIP("10.0.0.1")), missing},
		"an outdated success":      {objects{wish}, nil},
		"ExternalName":             {serving(wish, external), nil},
		"itself imported":          {serving(wish, service.Named("b-c")), nil},
		"readiness unset":          {serving(wish, fake.Slice("a", "b-c", "IPv4", nil)), nil},
		"only IPv6":                {serving(wish, fake.Slice("a", "b-c", "IPv6", new(true))), nil},
		"headless":                 {serving(wish, headless), missing},
		"headless under ClusterIP": {serving(wish, headless, fake.Settings("")), nil},
		"headless under PodIP": {
			world: serving(wish.Invalid("ServiceNoClusterIP"), headless, fake.Settings("endpointIPType: PodIP")),
			want:  missing,
		},
		"in a kept namespace":  {serving(wish, fake.Namespace("a").Kept()), nil},
		"headless and refused": {serving(wish.Invalid("ServiceNoClusterIP"), headless), nil},
	} {
		fake.Run(t, name, func(t *testing.T) {
			assert.Equal(t, c.want, start(t, c.world...).engine().Sweep(t.Context()).Report.MissingExports)
		})
	}
}

func TestNothingIsMissingWhileExportsCannotBeRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := start(t, wish, ownService, readySlice)
		set.hub.Refuse("list", "ResourceExport", fake.Forbidden)
		sweep := set.engine().Sweep(t.Context()).Report
		assert.True(t, sweep.Troubled())
		assert.Empty(t, sweep.MissingExports)
	})
}

func TestNothingIsMissingInASkippedNamespace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := start(t, wish, ownService, readySlice)
		options := fake.MemberOptions(set.hub)
		options.SkipNamespaces = []string{"a"}
		assert.Empty(t, fake.Engine(member.New(set.east.Cluster, options)).Sweep(t.Context()).Report.MissingExports)
	})
}
