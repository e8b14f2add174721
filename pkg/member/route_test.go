package member_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/test/property/fake"
)

func TestRuleNames(t *testing.T) {
	assert.ElementsMatch(t, []string{"service-import", "endpoints", "service", "acnp", "cluster-info", "label-identity",
		"service-export", "cluster-info-export", "label-export", "gateway"}, member.RuleNames())
}

func TestWhoseExportsAreJudged(t *testing.T) {
	claim := fake.New("ClusterClaim", fake.MemberNamespace, "id.k8s.io")
	claim.Value = "claimed"
	exportOf := func(id string) fake.Object { return fake.Export(id, "Service", "a", "b") }
	for name, c := range map[string]struct {
		local   objects
		flag    string
		deleted objects
	}{
		"the ClusterSet's ID":      {objects{fake.ClusterSet("east"), claim}, "", objects{exportOf("east")}},
		"the claim's, up to v1.12": {objects{fake.ClusterSet(""), claim}, "", objects{exportOf("claimed")}},
		"the flag's":               {objects{fake.ClusterSet("east")}, "flagged", objects{exportOf("flagged")}},
		"nobody's, without an ID":  {nil, "", nil},
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub := fake.NewServer(t, "leader", exportOf("east"), exportOf("claimed"), exportOf("flagged"), exportOf(""))
			options := fake.MemberOptions(hub)
			options.ClusterID = c.flag
			sweep := fake.Engine(member.New(fake.NewServer(t, "member", c.local...).Cluster, options)).Sweep(t.Context()).Report
			assert.Empty(t, sweep.Errors)
			assert.Equal(t, fake.IDs(c.deleted...), hub.Deleted())
		})
	}
}

func TestNoWayToTheLeader(t *testing.T) {
	with := func(namespace string, leaders ...fake.Leader) objects {
		set := fake.ClusterSet("east")
		set.Spec.Namespace, set.Spec.Leaders = namespace, leaders
		return objects{set}
	}
	way := fake.ClusterSet("east").Spec.Leaders[0]
	for want, world := range map[string]objects{
		"so it is a leader's; pass --role=leader":                     with("ns"),
		"has no spec.leaders[0].server":                               with("ns", fake.Leader{Secret: way.Secret}),
		"has no spec.leaders[0].secret":                               with("ns", fake.Leader{Server: way.Server}),
		"has no spec.namespace":                                       with("", way),
		"has no spec.clusterID, and no ClusterClaim id.k8s.io":        {fake.ClusterSet("")},
		"has more than one ClusterSet":                                {fake.ClusterSet("east"), fake.ClusterSet("east").Named("second")},
		"names Secret kube-system/leader-token, which does not exist": {fake.ClusterSet("east")},
		"Secret kube-system/leader-token has no key token":            {fake.ClusterSet("east"), fake.New("Secret", fake.MemberNamespace, way.Secret)},
	} {
		fake.Run(t, want, func(t *testing.T) {
			east := fake.NewServer(t, "member", append(world, service)...)
			engine := fake.Engine(member.New(east.Cluster, fake.MemberOptions(nil)))
			engine.Force = []string{"NoClusterSet", "EmptyLeader"}
			sweep := engine.Sweep(t.Context()).Report
			require.Len(t, sweep.Errors, 1)
			assert.Contains(t, sweep.Errors[0].Message, want)
			assert.Empty(t, east.Writes())
		})
	}
}

func TestUnreadableKindStopsOnlyTheRulesThatNeedIt(t *testing.T) {
	labelExport := fake.LabelExport("east", fake.AppLabel("a", "web"))
	garbage := objects{service, serviceImport, fake.ACNP("old"), serviceExport, fake.ClusterInfoExport("east"), labelExport}
	for kind, spared := range map[string]objects{
		"ResourceImport": {service, serviceImport, fake.ACNP("old")},
		"ServiceImport":  {service, serviceImport},
		"Endpoints":      {service},
		"ServiceExport":  {serviceExport},
		"Gateway":        {fake.ClusterInfoExport("east")},
		"Pod":            {labelExport},
		"Namespace":      {labelExport},
	} {
		fake.Run(t, kind, func(t *testing.T) {
			set := start(t, append(garbage, anchor)...)
			set.east.Refuse("list", kind, fake.Forbidden)
			set.hub.Refuse("list", kind, fake.Forbidden)
			assert.True(t, set.engine().Sweep(t.Context()).Report.Troubled())
			assert.ElementsMatch(t, fake.IDs(garbage...), slices.Concat(set.east.Deleted(), set.hub.Deleted(), fake.IDs(spared...)))
		})
	}
}
