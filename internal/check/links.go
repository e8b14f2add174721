package check

import (
	"fmt"
	"strings"
	"time"

	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/internal/survey"
)

// expiryNotice is how long before its end a token is worth a warning.
const expiryNotice = 7 * 24 * time.Hour

// links checks each member's way to its leader.
func links(c *clusterSet) (problems []Problem) {
	for _, m := range c.Members {
		if problem, broken := c.brokenLink(m); broken {
			problems = append(problems, problem)
		} else if left := m.Link.Token.Expires.Sub(c.now(m)); !m.Link.Token.Expires.IsZero() && left < expiryNotice {
			problems = append(problems, aboutSecret(m, Warning, TokenExpiring, "the token of "+m.ID+" expires in "+report.Span(left), c.newToken(m)))
		}
	}
	return problems
}

// now is by the clock that ends tokens, if that is known.
func (c *clusterSet) now(m *survey.Member) time.Time {
	if c.readable() {
		return c.Leader.Cluster.Now()
	}
	return m.Cluster.Now()
}

// untried reports whether nothing that answered from here was the leader. A certificate
// that the leader's own CA does not pass is that of another server at the same address.
func untried(link survey.Link) bool {
	return link.Fault == survey.Unreachable || link.Fault == survey.Untrusted && link.SameCA
}

func (c *clusterSet) brokenLink(m *survey.Member) (_ Problem, broken bool) {
	refused := func(why string, remedy ...[]string) (Problem, bool) {
		return aboutSecret(m, Fault, TokenRefused, why, remedy...), true
	}
	switch link, kubectl := m.Link, kubectlOn(&m.Seat); {
	case m.ID == "":
		return Problem{}, false
	case m.LeaderNamespace != "":
		return wrongNamespace(m), true
	case link.Fault == survey.NoSecret:
		return refused(m.ID+" has no token: its ClusterSet names Secret "+m.Set.Secret+", which does not exist",
			c.newToken(m, kubectl.Command("create", "secret", "generic", m.Set.Secret), c.copyCA(m)))
	case link.Fault == survey.NoToken:
		return refused("Secret "+m.Set.Secret+" of "+m.ID+" has no token", c.newToken(m))
	case link.Fault == survey.Untrusted && !link.SameCA:
		return aboutSecret(m, Fault, LeaderUntrusted, "the CA in Secret "+m.Set.Secret+" of "+m.ID+" is not that of the leader at "+link.Server,
			c.leaderHint(), lines(comment("This takes the CA from the leader's context.")), restartAfter(m, c.copyCA(m))), true
	case !link.Token.Expires.IsZero() && link.Token.Expires.Before(c.now(m)):
		return refused("the token of "+m.ID+" expired "+report.Span(c.now(m).Sub(link.Token.Expires))+" ago", c.newToken(m))
	case c.revoked(m) && (link.Fault == survey.Refused || untried(link) && !c.heard(m.ID)):
		return refused("the leader refuses the token of "+m.ID+", whose ServiceAccount "+link.Token.Account+" was deleted", c.newToken(m))
	case link.Fault == survey.Refused:
		return refused("the leader refuses the token of "+m.ID, c.newToken(m))
	case link.Fault == survey.Forbidden:
		return refused("the token of "+m.ID+" has no rights in namespace "+link.Namespace+" on the leader", c.grantRights(m))
	case c.unheard(m.ID) && c.lacksOwnAccount(m):
		return refused("from Antrea v2.7 each member needs a ServiceAccount that is marked for it, and the token of "+
			m.ID+" is for "+link.Token.Account+", which is not", c.newToken(m))
	case c.unheard(m.ID) && c.namesOtherSet(m):
		return c.wrongSet(m), true
	}
	return c.unreachable(m)
}

// unreachable tells a member that cannot reach its leader from a workstation that cannot.
func (c *clusterSet) unreachable(m *survey.Member) (_ Problem, broken bool) {
	problem := Problem{Severity: Fault, Reason: LeaderUnreachable, Cluster: m.ID, Kind: "ClusterSet", Namespace: m.Namespace, Name: m.Set.Name}
	mend := lines(comment("Open the way from the Nodes of " + m.ID + " to " + m.Link.Server + ". Antrea reconnects by itself."))
	switch complaint := m.Set.Disconnected; {
	case c.readable() && !c.unheard(m.ID):
		return problem, false
	case complaint != "" && !strings.Contains(complaint, "webhook") && (c.readable() || untried(m.Link)):
		problem.Message, problem.Remedy = m.ID+" cannot reach its leader at "+m.Link.Server+"; its controller says: "+complaint, script(mend)
	case complaint != "" && c.readable(), !untried(m.Link): // a webhook has answered it, so it gets through
		return problem, false
	case c.readable():
		problem.Message = fmt.Sprintf("the leader does not hear %s, and the address that it uses, %s, cannot be reached from here either", m.ID, m.Link.Server)
		problem.Remedy = script(mend, lines(comment("If that way is open, its controller has stopped:")), revive(m))
	default:
		problem.Message = fmt.Sprintf("the leader of %s cannot be reached from here, though %[1]s itself reports no such trouble: %v", m.ID, m.Link.Err)
		problem.Remedy = script(lines(comment("Add the leader's own context to --contexts. It then serves in place of that address.")))
	}
	return problem, true
}

func (c *clusterSet) linkNotes(m *survey.Member) []string {
	switch {
	case m.LeaderNamespace != "":
		return lines(m.Context + ": its imports and exports are not checked until its ClusterSet is right")
	case c.Leader == nil && m.ID != "" && m.Link.Fault != survey.Untried && m.Link.Fault != survey.Unreachable:
		return lines(m.Context + ": its imports and exports are not checked; add the leader's context to --contexts")
	case c.Leader != nil && m.Link.Fault == survey.Untried:
		return lines(m.Context + ": its token is not tried: " + m.Link.Err.Error())
	case untried(m.Link) && c.heard(m.ID):
		return lines(fmt.Sprintf("%s: it reaches the leader at %s, which this machine cannot, so its token is not tried", m.Context, m.Link.Server))
	}
	return nil
}

func aboutSecret(m *survey.Member, severity Severity, reason, message string, remedy ...[]string) Problem {
	return Problem{Severity: severity, Reason: reason, Cluster: m.ID, Kind: "Secret", Namespace: m.Namespace, Name: m.Set.Secret, Message: message, Remedy: script(remedy...)}
}
