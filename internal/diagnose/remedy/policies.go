package remedy

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

func savePolicies(c *model.MemberCluster) string { return savePoliciesOf(c.ID, c.Commands) }

// savePoliciesOf saves a member's policies to a new file, whose name it leaves in $saved.
func savePoliciesOf(clusterID string, commands model.Commands) string {
	if len(validation.IsDNS1123Subdomain(clusterID)) > 0 {
		clusterID = "member" // the ID comes from a cluster, so it must not be able to choose the file's folder
	}
	return "saved=policies-" + clusterID + "-$(date +%Y%m%d-%H%M%S).yaml && " + commands.Recover + ` >> "$saved"`
}

// applySaved has the server merge. kubectl would copy each policy into an annotation, which takes only 256 KiB.
func applySaved(c *model.MemberCluster) string {
	return kubectlOfLeader(c).Command("apply", "--server-side", "--force-conflicts", "-f") + ` "$saved"`
}

func applyPolicies(c *model.MemberCluster, advice string) string {
	// Another member's remedy may have brought all of them back, and kubectl refuses a file that has none.
	applyIfAny := `if grep -q '^kind:' "$saved"; then ` + applySaved(c) + "; fi"
	return Script(leaderHint(c.Leader), Advice(advice), andThen(savePolicies(c), applyIfAny))
}

// RecoverPolicies is for a leader that is behind the member. It writes to the leader only if that is proven.
func RecoverPolicies(c *model.MemberCluster) string {
	if c.Inventory.Behind.Proven {
		return applyPolicies(c, "This gives the leader the later versions, and every policy that "+c.ID+
			" has and the leader lacks.")
	}
	return Script(
		leaderHint(c.Leader),
		andThen(savePolicies(c), `cat "$saved"`),
		Advice("If what that shows is right: "+applySaved(c)),
		Advice("If the leader is right: "+c.Commands.Once("--repair", "--force="+member.LeaderBehind)),
	)
}

// RefillLeader takes the policies from one member, which may be nil. It skips the rules for imports, and so
// deletes none of what is held.
func RefillLeader(s *model.Set, source *model.MemberCluster) string {
	parts := []string{
		Advice("Check that this is the right leader. Restart no member's Antrea: it would delete what is held."),
	}
	if source != nil {
		parts = append(parts, applyPolicies(source, "This gives the leader every policy that "+source.ID+
			" has and the leader lacks. Then each member exports again."))
	}
	skipImports := "--skip-rules=" + strings.Join(member.ImportRuleNames(), ",")
	for _, c := range s.Compared {
		parts = append(parts, c.Commands.Once("--repair", skipImports))
	}
	return Script(parts...)
}

// disarmExport makes an export one of a kind that Antrea ignores. Antrea's controller panics when one of two
// exports of a policy is deleted, and its webhook puts the finalizer back on any export that has a policy.
const disarmExport = `{"metadata":{"finalizers":null,"labels":{"sourceKind":null}},` +
	`"spec":{"kind":"Withdrawn","clusterNetworkPolicy":null}}`

// KeepOneExport removes the other exports of a policy.
func KeepOneExport(l *model.Leader, kept *antrea.Export, others []*antrea.Export) string {
	kubectl := l.Commands.Kubectl
	parts := []string{
		leaderHint(l),
		Advice("This keeps " + kept.Name + ", and saves each other export to a file before it removes it."),
		Advice("Do not simply delete one: Antrea's controller crashes on that."),
	}
	for _, export := range others {
		parts = append(parts, andThen(
			saveToFile(kubectl, resourceExports, export.Name),
			kubectl.Command("patch", resourceExports, export.Name, "--type=merge", "-p", disarmExport),
			kubectl.Command("delete", resourceExports, export.Name, "--ignore-not-found"),
		))
	}
	if !l.IsInForce(kept) {
		parts = append(parts, Advice("This puts the spec of "+kept.Name+" in force on every member."))
		parts = append(parts, kubectl.Restart()...)
	}
	return Script(parts...)
}

func saveToFile(kubectl antrea.Kubectl, resource, name string) string {
	return kubectl.Command("get", resource, name, "-o", "yaml") + " >> " + display.Command(name+".yaml")
}

// ProvideTier never picks a Tier's priority: that decides which policy wins.
func ProvideTier(s *model.Set, c *model.MemberCluster, tier, policy string) string {
	if len(validation.IsDNS1123Subdomain(tier)) > 0 {
		return Advice(fmt.Sprintf("No Tier can have that name. "+
			"In the ResourceExport of policy %s on the leader, set tier to one of: %s.",
			policy, strings.Join(c.Inventory.Tiers, ", ")))
	}
	for _, other := range s.Clusters {
		if slices.Contains(other.Inventory.Tiers, tier) {
			get := kubectlIn(other, "").Command("get", "tiers.crd.antrea.io", tier, "-o", "json")
			create := kubectlIn(c, "").Command("create", "-f", "-")
			return Script(get+" |\n  "+create, c.Commands.Repair)
		}
	}
	advice := Advice("Create Tier " + tier + " on " + c.ID + ", with the priority that it is to have. Then:")
	return Script(advice, c.Commands.Repair)
}

// ProvideReferent is for an object that a policy names and the member lacks.
func ProvideReferent(s *model.Set, c *model.MemberCluster, reference antrea.Reference) string {
	hasIt := func(other *model.MemberCluster) bool { return other.Setup.Referents[reference] != nil }
	at := slices.IndexFunc(s.Compared, hasIt)
	if reference.Kind != antrea.GroupKind || at < 0 {
		return Advice("Create " + reference.String() + " on " + c.ID + ", or correct the name where it is used.")
	}
	source := s.Compared[at]
	get := kubectlIn(source, "").Command("get", "clustergroups.crd.antrea.io", reference.Name, "-o", "json")
	return Script(
		Advice("This copies it from "+source.ID+". The policy then applies at once to what it selects on "+c.ID+"."),
		get+" |\n  "+kubectlIn(c, "").Command("create", "-f", "-"),
	)
}

// ShowPolicyStatus is for a policy that Antrea has not put in force. No repair helps, since the object is right.
func ShowPolicyStatus(c *model.MemberCluster, policy *antrea.Local) string {
	return Script(
		Advice("This shows what Antrea says of it. The log of antrea-agent on each Node has the rest."),
		kubectlIn(c, "").Command("get", policyResource, policy.Name, "-o", "jsonpath={.status}"),
	)
}
