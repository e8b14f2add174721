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
		if duplicates := c.contexts[id]; len(duplicates) > 1 {
			problems = append(problems, duplicateID(duplicates))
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
		hasClusterInfo := imported.Kind == antrea.KindClusterInfo && imported.Content != nil
		if hasClusterInfo && imported.Content.ClusterInfo.HasWireGuard() {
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
func (c *clusterSet) endpointIPTypeOf(export *antrea.RemoteExport) string {
	info := c.exportsNamed[antrea.ClusterInfoName(export.ClusterID)]
	if info == nil || len(export.Own.Addresses) == 0 {
		return ""
	}
	cidr, cidrErr := netip.ParsePrefix(info.Own.ServiceCIDR)
	address, addressErr := netip.ParseAddr(export.Own.Addresses[0].IP)
	switch {
	case cidrErr != nil || addressErr != nil:
		return ""
	case cidr.Contains(address):
		return antrea.ClusterIP
	}
	return antrea.PodIP
}

// duplicateID asks all but the first cluster to leave. Leaving deletes the announce, and with it the exports of the
// cluster that stays, so the remedy ends with a repair there.
func duplicateID(duplicates []*survey.Member) Problem {
	byJoinTime := func(a, b *survey.Member) int { return a.ClusterSet.Created.Compare(b.ClusterSet.Created) }
	duplicates = slices.SortedStableFunc(slices.Values(duplicates), byJoinTime)
	first, last := duplicates[0], duplicates[len(duplicates)-1]

	contexts := []string{first.Context}
	remedy := lines(comment("Take out all but the first to join. Join them again with IDs and tokens of their own."))
	for _, later := range duplicates[1:] {
		contexts = append(contexts, later.Context)
		remedy = append(remedy, leave(later)...)
	}
	return Problem{
		Severity:  SeverityProblem,
		Reason:    DuplicateClusterID,
		Cluster:   first.ID,
		Kind:      "ClusterSet",
		Namespace: last.Namespace,
		Name:      last.ClusterSet.Name,
		Message: fmt.Sprintf("contexts %s are different clusters with the one ID %s, "+
			"so they overwrite and delete each other's exports", nameFirstFew(contexts), first.ID),
		Remedy: script(remedy, lines("sleep 15", sweepMember(first, "--repair"))),
	}
}

// serviceCIDR is the range that a member advertises, and the ClusterInfo import that has it.
type serviceCIDR struct {
	netip.Prefix
	*antrea.Import
}

// sortedServiceCIDRs sorts by first address, and puts a range before those that it contains.
func (c *clusterSet) sortedServiceCIDRs() (cidrs []serviceCIDR) {
	for _, imported := range c.imports {
		if imported.Kind == antrea.KindClusterInfo && imported.Content != nil {
			if prefix, err := netip.ParsePrefix(imported.Content.ClusterInfo.ServiceCIDR); err == nil {
				cidrs = append(cidrs, serviceCIDR{prefix.Masked(), imported})
			}
		}
	}
	slices.SortFunc(cidrs, func(a, b serviceCIDR) int {
		return cmp.Or(
			a.Addr().Compare(b.Addr()),
			cmp.Compare(a.Bits(), b.Bits()),
			a.Created.Compare(b.Created),
			cmp.Compare(a.Name, b.Name),
		)
	})
	return cidrs
}

// overlaps compares each range only with the widest before it, since two ranges are either nested or apart.
func (c *clusterSet) overlaps() (problems []Problem) {
	var widest serviceCIDR
	for _, next := range c.sortedServiceCIDRs() {
		if widest.Overlaps(next.Prefix) {
			problems = append(problems, c.overlap(next, widest))
		} else {
			widest = next
		}
	}
	return problems
}

func (c *clusterSet) overlap(inner, outer serviceCIDR) Problem {
	id := inner.Content.ClusterInfo.ClusterID
	remedy := lines(comment("Rebuild " + id +
		" with a Service CIDR of its own. Until then, take it out of the ClusterSet."))
	if m := c.contextOf(id); m != nil {
		remedy = append(remedy, leave(m)...)
	}
	return Problem{
		Severity:  SeverityProblem,
		Reason:    CIDROverlap,
		Cluster:   id,
		Kind:      "ResourceImport",
		Namespace: inner.Namespace,
		Name:      inner.Name,
		Remedy:    script(remedy),
		Message: fmt.Sprintf("the Service CIDR of %s, %s, overlaps that of %s, %s, "+
			"so an address does not say which cluster is meant",
			id, inner.Prefix, outer.Content.ClusterInfo.ClusterID, outer.Prefix),
	}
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
			Severity:  SeverityWarning,
			Reason:    NoGateway,
			Cluster:   id,
			Kind:      "Gateway",
			Namespace: namespace,
			Message: id + " exports Services but has no Gateway, " +
				"so other members reach them only if the network routes to its Pods",
			Remedy:         script(hint, electGateway(kubectl)),
			mayBeTransient: true,
		})
	}
	return problems
}

// electGateway picks a Node that is Ready, since Antrea takes no other.
func electGateway(kubectl antrea.Kubectl) []string {
	listNodes := kubectl.Command("get", "nodes", "--no-headers")
	lastReady := listNodes + ` | awk '$2 == "Ready" { node = $1 } END { print node }'`
	annotate := kubectl.Command("annotate", "--overwrite", "node")
	return lines(
		comment("This makes its last Ready Node the Gateway. Pick one that the other members can reach."),
		annotate+` "$(`+lastReady+`)" multicluster.antrea.io/gateway=true`,
	)
}
