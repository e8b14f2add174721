// Package remedy words what to do about a problem. A remedy is text for a shell: commands, and comments for what only
// a person can do. Text from a cluster gets into it only through Advice or antrea.Kubectl, which keep it text.
//
// A remedy has no hidden cost. One that can destroy something says what is lost, and saves the policies first,
// since no member can export a policy again.
package remedy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

const (
	clusterSets     = "clustersets." + antrea.Group
	resourceExports = "resourceexports." + antrea.Group
	policyResource  = "clusternetworkpolicies.crd.antrea.io"
	resourceImports = "resourceimports." + antrea.Group
)

// Advice is a comment. It stays on one line, where a shell takes none of it for a command.
func Advice(text string) string { return "# " + display.Text(text) }

// Script puts the parts below each other, and leaves out those that are empty.
func Script(parts ...string) string {
	isEmpty := func(part string) bool { return part == "" }
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), isEmpty), "\n")
}

// andThen runs each command only if those before it have worked.
func andThen(commands ...string) string { return strings.Join(commands, " &&\n  ") }

// inFile begins a sentence that says where to change a setting.
func inFile(file model.ConfigFile) string {
	return fmt.Sprintf("In %s of ConfigMap %s/%s", file.Key, file.Namespace, file.ConfigMap)
}

// kubectlIn takes no namespace for objects that are in none.
func kubectlIn(c *model.MemberCluster, namespace string) antrea.Kubectl {
	kubectl := c.Commands.Kubectl
	kubectl.Namespace = namespace
	return kubectl
}

// kubectlOf lets the ID of a member without a context stand for one. The hint then says so.
func kubectlOf(m *model.Member, namespace string) (kubectl antrea.Kubectl, hint string) {
	if m.Cluster != nil {
		return kubectlIn(m.Cluster, namespace), ""
	}
	hint = Advice("Put the context of member " + m.ID + " after --context.")
	return antrea.Kubectl{Context: m.ID, Namespace: namespace}, hint
}

// kubectlOfLeader also words commands for a leader to which there is no way from here.
func kubectlOfLeader(c *model.MemberCluster) antrea.Kubectl {
	if c.Leader.Found {
		return c.Leader.Commands.Kubectl
	}
	return antrea.Kubectl{
		Kubeconfig: c.Commands.Kubectl.Kubeconfig,
		Context:    model.UnknownContext,
		Namespace:  c.Connection.Namespace,
	}
}

// leaderHint goes before commands for the leader. It is empty if those can be pasted as they are.
func leaderHint(l *model.Leader) string {
	if l.HasContext {
		return ""
	}
	return Advice("Put the leader's context in place of " + model.UnknownContext + ".")
}
