package member_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestWhoseExportsAreJudged(t *testing.T) {
	claim := fake.New("ClusterClaim", fake.MemberNamespace, "id.k8s.io")
	claim.Value = "claimed"
	olderClaim, otherClaim := claim.Named("east-membercluster-id"), claim.Named("clusterset-id")
	olderClaim.Claim, otherClaim.Claim, otherClaim.Value = "id.k8s.io", "clusterSet.k8s.io", "east"
	exportOf := func(id string) fake.Object { return fake.Export(id, "Service", "a", "b") }
	for name, c := range map[string]struct {
		local   objects
		flag    string
		deleted objects
	}{
		"the ClusterSet's ID":      {objects{fake.ClusterSet("east"), claim}, "", objects{exportOf("east")}},
		"the claim's, up to v1.12": {objects{fake.ClusterSet(""), claim}, "", objects{exportOf("claimed")}},
		"the flag's":               {objects{fake.ClusterSet("")}, "flagged", objects{exportOf("flagged")}},
		"the flag's, if it agrees": {objects{fake.ClusterSet("east")}, "east", objects{exportOf("east")}},
		"an older claim's": {
			local:   objects{fake.ClusterSet(""), olderClaim, otherClaim},
			flag:    "",
			deleted: objects{exportOf("claimed")},
		},
		"nobody's, without an ID": {nil, "", nil},
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub := fake.NewServer(t, "leader", exportOf("east"), exportOf("claimed"), exportOf("flagged"), exportOf(""))
			options := fake.MemberOptions(hub)
			options.ClusterID = c.flag
			local := fake.NewServer(t, "member", c.local...)
			sweep := fake.Engine(member.New(local.Cluster, options)).Sweep(t.Context()).Report
			assert.Empty(t, sweep.Errors)
			assert.Equal(t, fake.IDs(c.deleted...), hub.Deleted())
		})
	}
}

func TestWhichMemberIsThis(t *testing.T) {
	claim := fake.New("ClusterClaim", fake.MemberNamespace, "id.k8s.io")
	claim.Value = "east"
	elsewhere := fake.ClusterSet("east")
	elsewhere.Namespace = "antrea"
	leaders := fake.ClusterSet("hub")
	leaders.Namespace = fake.LeaderNamespace
	leaders.Spec.Leaders = nil
	rival := claim.Named("other")
	rival.Claim, rival.Value = "id.k8s.io", "west"
	const contradiction = `--cluster-id says "west", but ClusterSet kube-system/set is that of "east"`
	const twoSets = "namespaces antrea and kube-system each have a member's ClusterSet; " +
		"name the one in which Antrea runs with -n"
	for name, c := range map[string]struct {
		local   objects
		options member.Options
		refusal string
	}{
		"another ID than the ClusterSet's": {
			local:   objects{fake.ClusterSet("east")},
			options: member.Options{ClusterID: "west"},
			refusal: contradiction,
		},
		"another ID than the claim's": {
			local:   objects{fake.ClusterSet(""), claim},
			options: member.Options{ClusterID: "west"},
			refusal: contradiction,
		},
		"two claims": {
			local:   objects{fake.ClusterSet(""), claim, rival},
			options: member.Options{},
			refusal: `give it the IDs ["east" "west"]`,
		},
		"two ClusterSets": {objects{fake.ClusterSet("east"), elsewhere}, member.Options{}, twoSets},
		"two, and every flag but -n": {
			local:   objects{fake.ClusterSet("east"), elsewhere},
			options: member.Options{ClusterID: "east", LeaderNamespace: fake.LeaderNamespace},
			refusal: twoSets,
		},
		"two, and -n": {
			local:   objects{fake.ClusterSet("east"), elsewhere},
			options: member.Options{Namespace: fake.MemberNamespace},
			refusal: "",
		},
		"a leader's beside the member's": {objects{fake.ClusterSet("east"), leaders}, member.Options{}, ""},
	} {
		fake.Run(t, name, func(t *testing.T) {
			east := fake.NewServer(t, "member", append(c.local, service)...)
			hub := fake.NewServer(t, "leader", fake.ClusterInfoExport("west"))
			c.options.Leader = fake.MemberOptions(hub).Leader
			engine := fake.Engine(member.New(east.Cluster, c.options))
			engine.Force = []string{"NoClusterSet", "EmptyLeader", "MassDeletion", "LeaderRebuilt"}
			sweep := engine.Sweep(t.Context()).Report
			assert.Empty(t, hub.Writes())
			if c.refusal == "" {
				fake.Expect(t, sweep, findings{serviceGone}, east)
				return
			}
			require.Len(t, sweep.Errors, 1)
			assert.Contains(t, sweep.Errors[0].Message, c.refusal)
			assert.Empty(t, east.Writes())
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
		"so it is a leader's; pass --role=leader":              with("ns"),
		"has no spec.leaders[0].server":                        with("ns", fake.Leader{Secret: way.Secret}),
		"has no spec.leaders[0].secret":                        with("ns", fake.Leader{Server: way.Server}),
		"has no spec.namespace":                                with("", way),
		"has no spec.clusterID, and no ClusterClaim id.k8s.io": {fake.ClusterSet("")},
		"has more than one ClusterSet": {
			fake.ClusterSet("east"),
			fake.ClusterSet("east").Named("second"),
		},
		"names Secret kube-system/leader-token, which does not exist": {fake.ClusterSet("east")},
		"Secret kube-system/leader-token has no key token": {
			fake.ClusterSet("east"),
			fake.New("Secret", fake.MemberNamespace, way.Secret),
		},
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
	serviceExport := fake.Export("east", "Service", "a", "unwanted")
	garbage := objects{
		service,
		serviceImport,
		fake.ACNP("old"),
		serviceExport,
		fake.ClusterInfoExport("east"),
		labelExport,
	}
	for kind, spared := range map[string]objects{
		"ResourceImport": {service, serviceImport, fake.ACNP("old")},
		"ServiceImport":  {service, serviceImport},
		"Endpoints":      {service},
		"ServiceExport":  {serviceExport},
		"Gateway":        {fake.ClusterInfoExport("east")},
		"Pod":            {labelExport},
		"Namespace":      {service, serviceImport, serviceExport, fake.ClusterInfoExport("east"), labelExport},
	} {
		fake.Run(t, kind, func(t *testing.T) {
			set := start(t, append(garbage, anchor)...)
			set.east.Refuse("list", kind, fake.Forbidden)
			set.hub.Refuse("list", kind, fake.Forbidden)
			assert.True(t, set.engine().Sweep(t.Context()).Report.Troubled())
			deletedOrSpared := slices.Concat(set.east.Deleted(), set.hub.Deleted(), fake.IDs(spared...))
			assert.ElementsMatch(t, fake.IDs(garbage...), deletedOrSpared)
		})
	}
}
