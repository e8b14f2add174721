package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// memberRole is the Role on the leader that has a member's rights.
const memberRole = "antrea-mc-member-cluster-role"

func (c *clusterSet) accounts() []*antrea.Account {
	if c.Leader == nil {
		return nil
	}
	return c.Leader.Accounts
}

// revoked reports whether the ServiceAccount that the token was issued for is known to be gone.
func (c *clusterSet) revoked(m *survey.Member) bool {
	return m.Connection.Token.AccountUID != "" && c.accounts() != nil && c.Leader.AccountOf(m) == nil
}

// lacksOwnAccount reports whether the leader wants a ServiceAccount that is marked for the member,
// and the token's is not.
func (c *clusterSet) lacksOwnAccount(m *survey.Member) bool {
	// A member keeps the first complaint of an outage, which in an upgrade is about the webhook being down.
	hasComplained := strings.Contains(m.ClusterSet.Disconnected, antrea.AccountMark)
	if c.accounts() == nil {
		return hasComplained
	}
	account := c.Leader.AccountOf(m)
	return account != nil && account.ClusterID != m.ID && (c.Leader.BindsIDs || hasComplained)
}

// ownAccount names the ServiceAccount that is marked for the member, or else one to make. The token is the
// member's own text, so only the leader's word counts: a remedy must not hand a member the token of another account.
func (c *clusterSet) ownAccount(m *survey.Member) (name string, exists bool) {
	var marked, others []string
	for _, account := range c.accounts() {
		if account.ClusterID == m.ID {
			marked = append(marked, account.Name)
		} else if account.ClusterID != "" {
			others = append(others, account.Name)
		}
	}
	if slices.Contains(marked, m.Connection.Token.Account) {
		return m.Connection.Token.Account, true
	}
	if len(marked) > 0 {
		return slices.Min(marked), true
	}
	usual := "member-" + m.ID + "-access-sa"
	name = usual
	for n := 2; slices.Contains(others, name); n++ {
		name = fmt.Sprint(usual, "-", n)
	}
	return name, false
}

// newToken gives the member a token from a Secret on the leader. A managed cluster
// would cap one from `kubectl create token` at a day or two. The first commands run before all else.
func (c *clusterSet) newToken(m *survey.Member, first ...string) []string {
	leader, hint := c.leaderKubectl(m)
	account, exists := c.ownAccount(m)
	commands := first
	if !exists {
		commands = append(commands,
			createUnlessPresent(leader, "serviceaccount", account),
			leader.Command("annotate", "serviceaccount", account, antrea.AccountMark+"="+m.ID),
			bind(leader, account, account+"-member"),
		)
	}

	create := "secret=$(printf %s " + display.Command(tokenSecret(account)) + " |\n  " +
		leader.Command("create", "-f", "-", "-o", "name") + ")"
	read := leader.Command("get", "-o", "jsonpath={.data.token}") + ` "$secret"`
	awaitToken := "for try in $(seq 30); do " + read + " | grep . && break; sleep 1; done | grep ."
	commands = append(commands, create, setSecret(m, "token", awaitToken))

	lifetime := comment("The new token does not expire. To revoke it, delete its Secret on the leader.")
	return slices.Concat(hint, lines(lifetime), restartAfter(m, commands...))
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
	create := kubectl.Command(slices.Concat(lines("create", resource, name), flags)...)
	return "{ " + get + " >/dev/null 2>&1 ||\n  " + create + "; }"
}

func bind(leader antrea.Kubectl, account, binding string) string {
	subject := "--serviceaccount=" + leader.Namespace + ":" + account
	return createUnlessPresent(leader, "rolebinding", binding, "--role="+memberRole, subject)
}

// grantRights binds the token's own account only if the leader says that it is this member's.
func (c *clusterSet) grantRights(m *survey.Member) []string {
	account, exists := c.ownAccount(m)
	if !exists {
		return c.newToken(m)
	}
	leader, hint := c.leaderKubectl(m)
	binding := bind(leader, account, account+"-member")
	if account != m.Connection.Token.Account {
		return c.newToken(m, binding)
	}
	return append(hint, binding)
}

func (c *clusterSet) copyCA(m *survey.Member) string {
	leader, _ := c.leaderKubectl(m)
	read := leader.Command("config", "view", "--minify", "--flatten", "-o", "jsonpath={..certificate-authority-data}")
	return setSecret(m, "ca.crt", read)
}

// setSecret stores the output of a command that prints base64. It changes nothing if that command fails,
// and keeps the output off every command line.
func setSecret(m *survey.Member, key, command string) string {
	kubectl := kubectlOn(&m.Participant)
	patch := kubectl.Command("patch", "secret", m.ClusterSet.Secret, "--type=merge", "--patch-file=/dev/stdin")
	return andThen("value=$("+command+")", `printf '{"data":{"`+key+`":"%s"}}' "$value" |`+"\n  "+patch)
}
