package check

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/survey"
)

// identities checks what no two members may share.
func identities(c *clusterSet) (problems []Problem) {
	for _, id := range c.ids {
		if twins := c.contexts[id]; len(twins) > 1 {
			problems = append(problems, duplicateID(twins))
		}
	}
	if c.routesServiceCIDRs() {
		problems = append(problems, c.overlaps()...)
	}
	return problems
}

// routesServiceCIDRs is false only if the members are known to export their Pods' addresses, without WireGuard.
func (c *clusterSet) routesServiceCIDRs() bool {
	for _, imported := range c.imports {
		if imported.Kind == antrea.KindClusterInfo && imported.Content != nil && imported.Content.ClusterInfo.HasWireGuard() {
			return true
		}
	}
	types := sets.New[string]()
	for _, m := range c.Members {
		types.Insert(m.Inventory.EndpointIPType)
	}
	for _, export := range c.exports { // the settings are only a hint, and not every member has a context
		types.Insert(c.endpointIPTypeOf(export))
	}
	return types.Has(antrea.ClusterIP) || !types.Has(antrea.PodIP)
}

// endpointIPTypeOf is empty unless the export has an address, and its member advertises a Service CIDR.
func (c *clusterSet) endpointIPTypeOf(export *antrea.Witness) string {
	info := c.exportsNamed[antrea.ClusterInfoName(export.ClusterID)]
	if info == nil || len(export.Own.Addresses) == 0 {
		return ""
	}
	serviceCIDR, cidrErr := netip.ParsePrefix(info.Own.ServiceCIDR)
	address, addressErr := netip.ParseAddr(export.Own.Addresses[0].IP)
	switch {
	case cidrErr != nil || addressErr != nil:
		return ""
	case serviceCIDR.Contains(address):
		return antrea.ClusterIP
	}
	return antrea.PodIP
}

// duplicateID asks the later ones to go. Leaving deletes the announce, and with it the exports of the one that stays.
func duplicateID(twins []*survey.Member) Problem {
	twins = slices.SortedStableFunc(slices.Values(twins), func(a, b *survey.Member) int { return a.Set.Created.Compare(b.Set.Created) })
	first, last := twins[0], twins[len(twins)-1]
	contexts, remedy := lines(first.Context), lines(comment("Take out all but the first to join. Join them again with IDs and tokens of their own."))
	for _, twin := range twins[1:] {
		contexts, remedy = append(contexts, twin.Context), append(remedy, leave(twin)...)
	}
	return Problem{
		Severity: Fault, Reason: DuplicateClusterID, Cluster: first.ID, Kind: "ClusterSet", Namespace: last.Namespace, Name: last.Set.Name,
		Message: fmt.Sprintf("contexts %s are different clusters with the one ID %s, so they overwrite and delete each other's exports", some(contexts), first.ID),
		Remedy:  script(remedy, lines("sleep 15", sweepMember(first, "--repair"))),
	}
}

// overlaps compares each range with the widest before it, since two ranges are nested or apart.
func (c *clusterSet) overlaps() (problems []Problem) {
	type claim struct {
		netip.Prefix
		*antrea.Import
	}
	var claims []claim
	for _, imported := range c.imports {
		if imported.Kind == antrea.KindClusterInfo && imported.Content != nil {
			if prefix, err := netip.ParsePrefix(imported.Content.ClusterInfo.ServiceCIDR); err == nil {
				claims = append(claims, claim{prefix.Masked(), imported})
			}
		}
	}
	slices.SortFunc(claims, func(a, b claim) int {
		return cmp.Or(a.Addr().Compare(b.Addr()), cmp.Compare(a.Bits(), b.Bits()), a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name))
	})
	var widest claim
	for _, next := range claims {
		if !widest.Overlaps(next.Prefix) {
			widest = next
			continue
		}
		id := next.Content.ClusterInfo.ClusterID
		remedy := lines(comment("Rebuild " + id + " with a Service CIDR of its own. Until then, take it out of the ClusterSet."))
		if m := c.contextOf(id); m != nil {
			remedy = append(remedy, leave(m)...)
		}
		problems = append(problems, Problem{
			Severity: Fault, Reason: CIDROverlap, Cluster: id, Kind: "ResourceImport", Namespace: next.Namespace, Name: next.Name, Remedy: script(remedy),
			Message: fmt.Sprintf("the Service CIDR of %s, %s, overlaps that of %s, %s, so an address does not say which cluster is meant",
				id, next.Prefix, widest.Content.ClusterInfo.ClusterID, widest.Prefix),
		})
	}
	return problems
}

// gateways finds the members whose Services no other can reach.
func gateways(c *clusterSet) (problems []Problem) {
	exporting, reachable := sets.New[string](), sets.New[string]()
	for _, export := range c.exports {
		switch export.Kind {
		case antrea.KindService:
			exporting.Insert(export.ClusterID)
		case antrea.KindClusterInfo:
			reachable.Insert(export.ClusterID)
		}
	}
	for _, id := range sets.List(exporting.Difference(reachable)) {
		if m := c.contextOf(id); m != nil && m.Inventory.HasGateway { // then its export is Missing
			continue
		}
		kubectl, hint := c.kubectlIn(id, "")
		namespace := kubectl.Namespace
		kubectl.Namespace = ""
		problems = append(problems, Problem{
			Severity: Warning, Reason: NoGateway, Cluster: id, Kind: "Gateway", Namespace: namespace, mayPass: true,
			Message: id + " exports Services but has no Gateway, so other members reach them only if the network routes to its Pods",
			Remedy:  script(hint, electGateway(kubectl)),
		})
	}
	return problems
}

// electGateway picks a Node that is Ready, since Antrea takes no other.
func electGateway(kubectl antrea.Kubectl) []string {
	lastReady := kubectl.Command("get", "nodes", "--no-headers") + ` | awk '$2 == "Ready" { node = $1 } END { print node }'`
	return lines(
		comment("This makes its last Ready Node the Gateway. Pick one that the other members can reach."),
		kubectl.Command("annotate", "--overwrite", "node")+` "$(`+lastReady+`)" multicluster.antrea.io/gateway=true`,
	)
}
