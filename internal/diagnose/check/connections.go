package check

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// expiryNotice is how long before its end a token is worth a warning.
const expiryNotice = 7 * 24 * time.Hour

// connections checks each member's connection to its leader.
func connections(c *clusterSet) []Problem {
	problems := c.leaderClusterSet()
	for _, m := range c.Members {
		if problem, broken := c.brokenConnection(m); broken {
			if c.unheard(m.ID) {
				problem.atRisk = c.servedBy(m.ID)
			}
			problems = append(problems, problem)
			continue
		}
		expires := m.Connection.Token.Expires
		left := expires.Sub(c.now(m))
		if !expires.IsZero() && left < expiryNotice {
			message := "the token of " + m.ID + " expires in " + display.Span(left)
			problems = append(problems, aboutSecret(m, SeverityWarning, TokenExpiring, message, c.newToken(m)))
		}
	}
	return problems
}

// now reads the leader's clock if it can, since that is the clock by which tokens expire.
func (c *clusterSet) now(m *survey.Member) time.Time {
	if c.readable() {
		return c.Leader.Cluster.Now()
	}
	return m.Cluster.Now()
}

// leaderNotReached reports whether nothing that answered from here was the leader. A certificate
// that the leader's own CA does not pass is that of another server at the same address.
func leaderNotReached(conn survey.Connection) bool {
	isOtherServer := conn.State == survey.Untrusted && conn.SameCA
	return conn.State == survey.Unreachable || isOtherServer
}

// brokenConnection returns the first cause that explains why a member cannot use its leader.
func (c *clusterSet) brokenConnection(m *survey.Member) (_ Problem, broken bool) {
	refused := func(why string, remedy ...[]string) (Problem, bool) {
		return aboutSecret(m, SeverityProblem, TokenRefused, why, remedy...), true
	}
	conn := m.Connection
	kubectl := kubectlOn(&m.Participant)
	switch {
	case m.ID == "":
		return Problem{}, false
	case m.LeaderNamespace != "":
		return wrongNamespace(m), true
	case c.namesOtherSet(m):
		return c.wrongSet(m), true
	case conn.State == survey.NoSecret && len(validation.IsDNS1123Subdomain(m.ClusterSet.Secret)) > 0:
		// Such a name must not reach a command, where it could pass for a flag.
		return refused(fmt.Sprintf("%s has no token: no Secret can be named %q", m.ID, m.ClusterSet.Secret),
			lines(comment("Correct spec.leaders[0].secret in its ClusterSet, and check again.")))
	case conn.State == survey.NoSecret:
		return refused(m.ID+" has no token: its ClusterSet names Secret "+m.ClusterSet.Secret+", which does not exist",
			c.newToken(m, kubectl.Command("create", "secret", "generic", m.ClusterSet.Secret), c.copyCA(m)))
	case conn.State == survey.NoToken:
		return refused("Secret "+m.ClusterSet.Secret+" of "+m.ID+" has no token", c.newToken(m))
	case conn.State == survey.Untrusted && !conn.SameCA:
		return c.wrongCA(m), true
	case conn.State == survey.Misnamed:
		return misnamed(m), true
	case c.tokenHasExpired(m):
		ago := display.Span(c.now(m).Sub(conn.Token.Expires))
		return refused("the token of "+m.ID+" expired "+ago+" ago", c.newToken(m))
	case c.revoked(m) && c.mayBeRefused(m):
		return refused("the leader refuses the token of "+m.ID+
			", whose ServiceAccount "+conn.Token.Account+" was deleted", c.newToken(m))
	case conn.State == survey.Unauthorized:
		return refused("the leader refuses the token of "+m.ID, c.newToken(m))
	case conn.State == survey.Forbidden:
		message := "the token of " + m.ID + " has no rights in namespace " + conn.Namespace + " on the leader"
		return refused(message, c.grantRights(m))
	case c.unheard(m.ID) && c.lacksOwnAccount(m):
		return refused("from Antrea v2.7 each member needs a ServiceAccount that is marked for it, and the token of "+
			m.ID+" is for "+conn.Token.Account+", which is not", c.newToken(m))
	case c.readable() && c.unheard(m.ID) && runsWithOldSecret(m):
		return c.oldSecret(m), true
	}
	return c.unreachable(m)
}

func (c *clusterSet) tokenHasExpired(m *survey.Member) bool {
	expires := m.Connection.Token.Expires
	return !expires.IsZero() && expires.Before(c.now(m))
}

// mayBeRefused reports whether the leader refused the token, or could not be asked and does not hear the member.
func (c *clusterSet) mayBeRefused(m *survey.Member) bool {
	if m.Connection.State == survey.Unauthorized {
		return true
	}
	return leaderNotReached(m.Connection) && !c.heard(m.ID)
}

func (c *clusterSet) wrongCA(m *survey.Member) Problem {
	message := "the CA in Secret " + m.ClusterSet.Secret + " of " + m.ID +
		" is not that of the leader at " + m.Connection.Server
	advice := comment("This takes the CA from the leader's context.")
	commands := restartAfter(m, c.copyCA(m))
	return aboutSecret(m, SeverityProblem, LeaderUntrusted, message, c.leaderHint(), lines(advice), commands)
}

func misnamed(m *survey.Member) Problem {
	conn := m.Connection
	problem := aboutClusterSet(m, LeaderUntrusted)
	problem.Message = fmt.Sprintf("%s reaches its leader at %s, but the leader's certificate is only for: %s",
		m.ID, conn.Server, strings.Join(conn.CertificateNames, ", "))
	advice := comment("Put one of those in spec.leaders[0].server of that ClusterSet, " +
		"or add the address to the certificate. Then:")
	problem.Remedy = script(lines(advice), restartAfter(m))
	return problem
}

// runsWithOldSecret reports whether Antrea complains of a token or a CA, though those in its Secret work.
func runsWithOldSecret(m *survey.Member) bool {
	complaint := m.ClusterSet.Disconnected
	isAboutSecret := strings.Contains(complaint, "Unauthorized") || strings.Contains(complaint, "x509:")
	return isAboutSecret && m.Connection.State == survey.Connected
}

func (c *clusterSet) oldSecret(m *survey.Member) Problem {
	message := "the leader accepts what Secret " + m.ClusterSet.Secret + " of " + m.ID + " has now, but has refused " +
		"its antrea-mc-controller, which reads that Secret only at its start" + c.evictionSuffix(m.ID)
	return aboutSecret(m, SeverityProblem, RestartNeeded, message, restartAfter(m))
}

// firstError words a ClusterSet's status as the hint that it is: Antrea keeps the first error of an outage.
func firstError(m *survey.Member) string {
	if m.ClusterSet.Disconnected == "" {
		return ""
	}
	return " (hint: its outage began with this error, which may be over: " + m.ClusterSet.Disconnected + ")"
}

func openNetwork(m *survey.Member) []string {
	return lines(comment("Open the way from the Nodes of " + m.ID + " to " + m.Connection.Server +
		". Antrea reconnects by itself."))
}

// unreachable tells a member that cannot reach its leader from a workstation that cannot.
func (c *clusterSet) unreachable(m *survey.Member) (_ Problem, broken bool) {
	complaint := m.ClusterSet.Disconnected
	gotThrough := strings.Contains(complaint, "webhook") // only the leader's API server would speak of one
	isHeard := c.readable() && !c.unheard(m.ID)
	if !leaderNotReached(m.Connection) || isHeard || gotThrough && c.readable() {
		return Problem{}, false
	}

	problem := aboutClusterSet(m, LeaderUnreachable)
	advice := comment("If that way is open, its controller has stopped:")
	switch {
	case c.ofMemberController:
		problem.Message = fmt.Sprintf("%s cannot read its leader: %v", m.ID, m.Connection.Err)
		problem.mayBeTransient = true
	case c.readable():
		problem.Message = fmt.Sprintf("the leader does not hear %s, and the address that it uses, %s, "+
			"cannot be reached from here either%s", m.ID, m.Connection.Server, firstError(m))
		problem.Remedy = script(openNetwork(m), lines(advice), revive(m))
	case complaint != "" && !gotThrough:
		problem.Message = fmt.Sprintf("%s is disconnected, and its leader at %s cannot be reached from here either%s",
			m.ID, m.Connection.Server, firstError(m))
		problem.Remedy = script(openNetwork(m))
	default:
		problem.Message = fmt.Sprintf("the leader of %s cannot be reached from here, "+
			"though %[1]s itself reports no such trouble: %v", m.ID, m.Connection.Err)
		problem.Remedy = comment("Add the leader's own context to --contexts. It then serves in place of that address.")
	}
	return problem, true
}

func aboutClusterSet(m *survey.Member, reason string) Problem {
	return Problem{
		Severity:  SeverityProblem,
		Reason:    reason,
		Cluster:   m.ID,
		Kind:      "ClusterSet",
		Namespace: m.Namespace,
		Name:      m.ClusterSet.Name,
	}
}

func aboutSecret(m *survey.Member, severity Severity, reason, message string, remedy ...[]string) Problem {
	return Problem{
		Severity:  severity,
		Reason:    reason,
		Cluster:   m.ID,
		Kind:      "Secret",
		Namespace: m.Namespace,
		Name:      m.ClusterSet.Secret,
		Message:   message,
		Remedy:    script(remedy...),
	}
}
