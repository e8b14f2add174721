package remedy

import (
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// This file has the remedies for a member's connection to its leader.

// memberRole is the Role on the leader that has a member's rights.
const memberRole = "antrea-mc-member-cluster-role"

// OpenNetwork is for a member that may not reach its leader.
func OpenNetwork(c *model.MemberCluster) string {
	return Advice("Open the way from the Nodes of " + c.ID + " to " + c.Connection.Server +
		". Antrea reconnects by itself.")
}

// SetLeaderNamespace has the member's ClusterSet name the namespace in which its leader was found.
func SetLeaderNamespace(c *model.MemberCluster) string {
	namespace, _ := json.Marshal(c.LeaderNamespace) // a string always encodes
	patch := `{"spec":{"namespace":` + string(namespace) + `}}`
	return restartAfter(c,
		c.Commands.Kubectl.Command("patch", clusterSets, c.ClusterSet.Name, "--type=merge", "-p", patch))
}

// CopyCA gives the member's Secret the leader's CA.
func CopyCA(c *model.MemberCluster) string {
	advice := Advice("This takes the CA from the leader's context.")
	return Script(leaderHint(c.Leader), advice, restartAfter(c, copyCA(c)))
}

// NewToken gives the member a token from a Secret on the leader. A managed cluster would cap one from
// `kubectl create token` at a day or two.
func NewToken(c *model.MemberCluster) string { return newTokenAfter(c) }

// NewSecret is NewToken for a member that lacks the Secret.
func NewSecret(c *model.MemberCluster) string {
	create := c.Commands.Kubectl.Command("create", "secret", "generic", c.ClusterSet.Secret)
	return newTokenAfter(c, create, copyCA(c))
}

// GrantRights binds the token's own account only if the leader says that it is this member's.
func GrantRights(c *model.MemberCluster) string {
	account, exists := ownAccount(c)
	if !exists {
		return NewToken(c)
	}
	binding := bind(kubectlOfLeader(c), account)
	if account != c.Connection.Token.Account {
		return newTokenAfter(c, binding)
	}
	return Script(leaderHint(c.Leader), binding)
}

// Revoke ends the access of a ServiceAccount on the leader that is marked for no member.
func Revoke(l *model.Leader, account *antrea.Account) string {
	return Script(
		Advice("If "+account.ClusterID+" is trying to join, add its context to --contexts to see why it cannot."),
		Advice("If it is gone for good, this ends every token of that account:"),
		Script(l.Commands.Kubectl.Revoke(account)...),
	)
}

// ownAccount names the ServiceAccount that is marked for the member, or else one to make. The token is the
// member's own text, so only the leader's word counts: a remedy must not hand a member the token of another account.
func ownAccount(c *model.MemberCluster) (name string, exists bool) {
	var marked, others []string
	for _, account := range c.Leader.Accounts {
		if account.ClusterID == c.ID {
			marked = append(marked, account.Name)
		} else if account.ClusterID != "" {
			others = append(others, account.Name)
		}
	}
	if slices.Contains(marked, c.Connection.Token.Account) {
		return c.Connection.Token.Account, true
	}
	if len(marked) > 0 {
		return slices.Min(marked), true
	}
	usual := "member-" + c.ID + "-access-sa"
	name = usual
	for n := 2; slices.Contains(others, name); n++ {
		name = fmt.Sprint(usual, "-", n)
	}
	return name, false
}

func newTokenAfter(c *model.MemberCluster, commands ...string) string {
	leader := kubectlOfLeader(c)
	account, exists := ownAccount(c)
	if !exists {
		commands = append(commands,
			createUnlessPresent(leader, "serviceaccount", account),
			leader.Command("annotate", "serviceaccount", account, antrea.AccountMark+"="+c.ID),
			bind(leader, account),
		)
	}

	create := "secret=$(printf %s " + display.Command(tokenSecret(account)) + " |\n  " +
		leader.Command("create", "-f", "-", "-o", "name") + ")"
	read := leader.Command("get", "-o", "jsonpath={.data.token}") + ` "$secret"`
	awaitToken := "for try in $(seq 30); do " + read + " | grep . && break; sleep 1; done | grep ."
	commands = append(commands, create, setSecret(c, "token", awaitToken))

	lifetime := Advice("The new token does not expire. To revoke it, delete its Secret on the leader.")
	return Script(leaderHint(c.Leader), lifetime, restartAfter(c, commands...))
}

// tokenSecret is the JSON of a Secret into which Kubernetes puts a token of the account.
func tokenSecret(account string) string {
	text, _ := json.Marshal(corev1.Secret{ // it has nothing that could fail to encode
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{
			GenerateName: account + "-token-",
			Annotations:  map[string]string{corev1.ServiceAccountNameKey: account},
		},
		Type: corev1.SecretTypeServiceAccountToken,
	})
	return string(text)
}

// createUnlessPresent lets a remedy be pasted again after it has stopped halfway.
func createUnlessPresent(kubectl antrea.Kubectl, resource, name string, flags ...string) string {
	get := kubectl.Command("get", resource, name)
	create := kubectl.Command(append([]string{"create", resource, name}, flags...)...)
	return "{ " + get + " >/dev/null 2>&1 ||\n  " + create + "; }"
}

func bind(leader antrea.Kubectl, account string) string {
	subject := "--serviceaccount=" + leader.Namespace + ":" + account
	return createUnlessPresent(leader, "rolebinding", account+"-member", "--role="+memberRole, subject)
}

func copyCA(c *model.MemberCluster) string {
	const authority = "jsonpath={..certificate-authority-data}"
	read := kubectlOfLeader(c).Command("config", "view", "--minify", "--flatten", "-o", authority)
	return setSecret(c, "ca.crt", read)
}

// setSecret stores the output of a command that prints base64. It changes nothing if that command fails,
// and keeps the output off every command line.
func setSecret(c *model.MemberCluster, key, command string) string {
	kubectl := c.Commands.Kubectl
	patch := kubectl.Command("patch", "secret", c.ClusterSet.Secret, "--type=merge", "--patch-file=/dev/stdin")
	return andThen("value=$("+command+")", `printf '{"data":{"`+key+`":"%s"}}' "$value" |`+"\n  "+patch)
}
