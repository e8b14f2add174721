package antrea

import (
	"strings"

	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// Kubectl builds the commands that set Antrea right in one cluster. The suite in
// test/antrea runs each of them beside Antrea's controller.
type Kubectl struct {
	// Kubeconfig and Context are empty for kubectl's defaults.
	Kubeconfig, Context, Namespace string
}

// Command builds one command, in the namespace if there is one.
func (k Kubectl) Command(words ...string) string {
	start := []string{"kubectl"}
	if k.Kubeconfig != "" {
		start = append(start, "--kubeconfig="+k.Kubeconfig)
	}
	if k.Context != "" {
		start = append(start, "--context="+k.Context)
	}
	if k.Namespace != "" {
		start = append(start, "-n", k.Namespace)
	}
	return display.Command(append(start, words...)...)
}

// Restart deletes the controller's Pod. It is on the host's network, so a rollout
// would hang in a cluster with one Node.
func (k Kubectl) Restart() []string {
	return []string{k.Command("delete", "pod", "-l", "component=antrea-mc-controller")}
}

// Revive is Restart for a controller that may have been scaled down. It only ever has one replica.
func (k Kubectl) Revive() []string {
	return append(k.Restart(), k.Command("scale", "deployment", "antrea-mc-controller", "--replicas=1"))
}

// Revoke ends the use of every token of a ServiceAccount.
func (k Kubectl) Revoke(account *Account) []string {
	return []string{k.Command("delete", "serviceaccount", account.Name)}
}

// ExportAgain has a member export everything. The restart clears the controller's
// memory of what it has exported, and it exports when its ClusterSet turns ready.
func (k Kubectl) ExportAgain(clusterSet string) []string {
	return append(k.Restart(), k.Command("patch", "clustersets."+Group, clusterSet,
		"--subresource=status", "--type=merge", "-p", `{"status":{"conditions":[{"type":"Ready","status":"False"}]}}`))
}

// NamePolicies names one or several policies, for use in a message.
func NamePolicies(names []string) string {
	if len(names) == 1 {
		return "policy " + names[0]
	}
	return "the policies " + strings.Join(names, ", ")
}
