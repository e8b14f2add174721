package antrea

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/recorded"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

var record = flag.Bool("record", false, "write the healthy ClusterSets of test/recorded anew")

const stretchedRule = "ingress: [{action: Drop, from: [{scope: ClusterSet, podSelector: {matchLabels: {app: pay}}}], " +
	"ports: [{port: 80}]}]"

// agentDefaults spells out what the agent assumes, so that there is something to change.
const agentDefaults = `
tunnelType: geneve
tunnelPort: 6081
trafficEncapMode: encap
trafficEncryptionMode: none
noSNAT: false
antreaProxy: {enable: true}`

func TestRecord(t *testing.T) {
	if !suite.Real() || !*record {
		t.Skip("it needs -real and -record")
	}
	for _, ipType := range []string{recorded.ClusterIP, recorded.PodIP} {
		t.Run(ipType, func(t *testing.T) {
			t.Parallel()
			suite := suite
			suite.Settings = "enableStretchedNetworkPolicy: true\nendpointIPType: " + ipType
			suite.AgentSettings = agentDefaults
			if ipType == recorded.PodIP {
				suite.AgentSettings = "enablePodToPodConnectivity: true" + agentDefaults
			}
			set := suite.Start(t)
			set.East.Export("web", "pay")
			set.West.Export("web")
			set.Policy("lockdown", stretchedRule, "appliedTo: [{group: all}]")
			for _, member := range []*clusterset.Member{set.East, set.West} {
				member.ServeGroups()
				member.Create(
					sandbox.ClusterGroup("all", "{childGroups: [web]}"),
					sandbox.ClusterGroup("web", "{serviceReference: {namespace: shop, name: web}}"),
				)
				member.Realize("lockdown", "Realized", 1, 1)
			}
			if ipType == recorded.PodIP {
				givePodCIDR(set, set.East, "172.16", "web", "pay")
				givePodCIDR(set, set.West, "172.17", "web")
			}
			set.Linger()
			require.Empty(t, set.AwaitCauses(everyone).Gaps())

			for _, site := range set.Sites() {
				path := filepath.Join(recorded.Dir(ipType), site.Name+".yaml")
				require.NoError(t, recorded.Save(t.Context(), site.Cluster, path))
			}
		})
	}
}

// givePodCIDR gives the member a /16, and each of the Services an endpoint in it.
func givePodCIDR(set *clusterset.Set, member *clusterset.Member, prefix string, services ...string) {
	for i, name := range services {
		member.Shell(0, fmt.Sprintf(`kubectl -n shop patch endpointslice %s --type=merge `+
			`-p '{"endpoints":[{"addresses":["%s.0.%d"],"conditions":{"ready":true}}]}'`, name, prefix, i+1))
	}
	member.Configure(set.Settings + "\npodCIDRs: [" + prefix + ".0.0/16]")
	member.Shell(0, strings.Join(set.Runbook("Export everything again"), ""))
	set.Await("the Pod CIDR of "+member.Name, func() bool {
		export := set.Leader.Find(sandbox.ClusterInfoExport(member.Name))
		return strings.Contains(sandbox.JSON(export, "spec"), prefix)
	})
}
