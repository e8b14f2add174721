package check

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// comment keeps a cluster's text on one line, where a shell takes none of it for a command.
func comment(text string) string { return "# " + display.Text(text) }

func script(parts ...[]string) string { return strings.Join(slices.Concat(parts...), "\n") }

func lines(each ...string) []string { return each }

func kubectlOn(participant *survey.Participant) antrea.Kubectl {
	return antrea.Kubectl{
		Kubeconfig: participant.Login.Kubeconfig,
		Context:    participant.Login.Context,
		Namespace:  participant.Namespace,
	}
}

func kubectlInNamespace(m *survey.Member, namespace string) antrea.Kubectl {
	kubectl := kubectlOn(&m.Participant)
	kubectl.Namespace = namespace
	return kubectl
}

// kubectlAcross is for objects that are in no namespace.
func kubectlAcross(m *survey.Member) antrea.Kubectl {
	return kubectlInNamespace(m, "")
}

// kubectlIn words commands for a member. If it has no context here, its ID stands for one.
func (c *clusterSet) kubectlIn(id, namespace string) (kubectl antrea.Kubectl, hint []string) {
	if m := c.contextOf(id); m != nil {
		kubectl = kubectlOn(&m.Participant)
	} else {
		kubectl = antrea.Kubectl{Context: id, Namespace: antrea.MemberNamespace}
		hint = lines(comment("Put the context of member " + id + " after --context."))
	}
	if namespace != "" {
		kubectl.Namespace = namespace
	}
	return kubectl, hint
}

// leaderKubectl takes the member whose leader is meant, in case that could not be read.
func (c *clusterSet) leaderKubectl(m *survey.Member) (kubectl antrea.Kubectl, hint []string) {
	if c.Leader == nil {
		kubectl = antrea.Kubectl{
			Kubeconfig: m.Login.Kubeconfig,
			Context:    survey.UnknownContext,
			Namespace:  m.Connection.Namespace,
		}
	} else {
		kubectl = kubectlOn(&c.Leader.Participant)
	}
	return kubectl, c.leaderHint()
}

func (c *clusterSet) leaderHint() []string {
	if c.Leader != nil && c.Leader.ViaMember == nil {
		return nil
	}
	return lines(comment("Put the leader's context in place of " + survey.UnknownContext + "."))
}

func (c *clusterSet) reviveLeader() []string {
	kubectl, hint := c.leaderKubectl(nil)
	return append(hint, kubectl.Revive()...)
}

// andThen runs each command only if those before it have worked.
func andThen(commands ...string) string { return strings.Join(commands, " &&\n  ") }
