package checks

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

const (
	// TokenRefused means that the member has no token, or that the leader does not accept it or gives it no rights.
	TokenRefused = "TokenRefused"
	// TokenExpiring means that the member's token expires within expiryNotice.
	TokenExpiring = "TokenExpiring"
	// ClusterSetMismatch means that the member's ClusterSet has another namespace, name or leader ID than the leader's.
	ClusterSetMismatch = "ClusterSetMismatch"
	// LeaderUntrusted means that the member's CA is not the leader's, or that the certificate lacks the address.
	LeaderUntrusted = "LeaderUntrusted"
	// LeaderUnreachable means that the member, or this machine, cannot reach the address in the member's ClusterSet.
	LeaderUnreachable = "LeaderUnreachable"
	// RestartNeeded means that Antrea's controller on the member runs with an older Secret or older settings.
	RestartNeeded = "RestartNeeded"
)

// expiryNotice is how long before its end a token is worth a warning.
const expiryNotice = 7 * 24 * time.Hour

var connections = &Check{
	Title:    "Members' ClusterSets, tokens and CAs work",
	InMember: true,
	reasons: []string{
		TokenRefused, TokenExpiring, ClusterSetMismatch, LeaderUntrusted, LeaderUnreachable, RestartNeeded,
	},
	needs: []need{needContexts, needTokens, needLeaderClusterSet},
	find:  findBrokenConnections,
}

func findBrokenConnections(s *model.Set) (problems []*Problem) {
	if s.Leader.IsDead {
		return []*Problem{deadLeader(s)}
	}
	if problem := neitherLeaderNorMember(s.Leader); problem != nil {
		problems = append(problems, problem)
	}
	for _, c := range s.Clusters {
		if problem := brokenConnection(s, c); problem != nil {
			if c.Member.Unheard() {
				problem.Endangers = servedBy(c.ID)
			}
			problems = append(problems, problem)
		} else if left, expires := tokenLifetime(c); expires && left < expiryNotice {
			message := "the token of " + c.ID + " expires in " + display.Span(left)
			warning := aboutSecret(c, TokenExpiring, message, remedy.NewToken(c))
			warning.Severity = SeverityWarning
			problems = append(problems, warning)
		}
	}
	return problems
}

func deadLeader(s *model.Set) *Problem {
	members := model.FirstFew(model.IDs(s.Members))
	message := "the leader does not answer here, and " + members + " have lost it too"
	if s.Leader.Context != "" {
		message = "the leader answers neither at its context, nor at the address that " + members + " must reach"
	}
	return &Problem{
		Reason:  LeaderUnreachable,
		Cluster: s.Leader.Name,
		Object:  Object{"ClusterSet", s.Clusters[0].Connection.Namespace, s.Name},
		Message: message + "; what is imported stays as it is, and no change or drain reaches a member",
		Remedy: remedy.Advice(`Follow "The leader is down" in docs/operations.md. ` +
			"Restart Antrea on no member meanwhile."),
	}
}

// neitherLeaderNorMember finds a ClusterSet that names no way to a leader, and does not make its cluster the leader.
func neitherLeaderNorMember(l *model.Leader) *Problem {
	set := l.ClusterSet
	if set == nil {
		return nil
	}
	hasOwnID := set.ClusterID != "" // up to v1.12 a ClusterClaim has it
	if set.LeaderID != "" && (!hasOwnID || set.ClusterID == set.LeaderID) {
		return nil
	}
	return &Problem{
		Reason:  ClusterSetMismatch,
		Cluster: l.Name,
		Object:  Object{"ClusterSet", set.Namespace, set.Name},
		Message: fmt.Sprintf("%s has spec.clusterID %q and spec.leaders[0].clusterID %q, so it is no leader's; "+
			"it has no server and no secret, so it is no member's", set, set.ClusterID, set.LeaderID),
		Remedy: remedy.Advice("Create it again. " +
			"A leader's has its own ID in both; a member's has a server and a secret."),
	}
}

// brokenConnection returns the first cause that explains why a member cannot use its leader, or nil.
func brokenConnection(s *model.Set, c *model.MemberCluster) *Problem {
	if c.ID == "" {
		return nil
	}
	return cmp.Or(wrongClusterSet(c), wrongSecret(c), refusedToken(c), oldSecret(c), unreachableLeader(s, c))
}

func wrongClusterSet(c *model.MemberCluster) *Problem {
	own, leaders := c.ClusterSet, c.Leader.ClusterSet
	// The leader refuses an announce for the names in it, and no token helps then.
	namesOtherSet := leaders != nil && (own.Name != leaders.Name || own.LeaderID != leaders.LeaderID)
	switch {
	case c.LeaderNamespace != "":
		message := fmt.Sprintf("the ClusterSet of %s has spec.namespace %s, "+
			"but its ServiceAccount on the leader is in %s", c.ID, c.Connection.Namespace, c.LeaderNamespace)
		return aboutClusterSet(c, ClusterSetMismatch, message, remedy.SetLeaderNamespace(c))
	case namesOtherSet:
		message := fmt.Sprintf("the ClusterSet of %s has metadata.name %s and spec.leaders[0].clusterID %s, "+
			"but the leader's has %s and %s", c.ID, own.Name, own.LeaderID, leaders.Name, leaders.LeaderID)
		advice := remedy.Advice("Have " + c.ID + " join again, with the leader's values.")
		return aboutClusterSet(c, ClusterSetMismatch, message, advice)
	}
	return nil
}

// wrongSecret finds what stops a request before the leader sees the token.
func wrongSecret(c *model.MemberCluster) *Problem {
	conn, secret := c.Connection, c.ClusterSet.Secret
	switch {
	case conn.State == model.NoSecret && len(validation.IsDNS1123Subdomain(secret)) > 0:
		// Such a name must not reach a command, where it could pass for a flag.
		message := fmt.Sprintf("%s has no token: no Secret can be named %q", c.ID, secret)
		advice := remedy.Advice("Correct spec.leaders[0].secret in its ClusterSet, and check again.")
		return aboutSecret(c, TokenRefused, message, advice)
	case conn.State == model.NoSecret:
		message := c.ID + " has no token: its ClusterSet names Secret " + secret + ", which does not exist"
		return aboutSecret(c, TokenRefused, message, remedy.NewSecret(c))
	case conn.State == model.NoToken:
		return aboutSecret(c, TokenRefused, "Secret "+secret+" of "+c.ID+" has no token", remedy.NewToken(c))
	case conn.State == model.Untrusted && !conn.SameCA:
		message := "the CA in Secret " + secret + " of " + c.ID + " is not that of the leader at " + conn.Server
		return aboutSecret(c, LeaderUntrusted, message, remedy.CopyCA(c))
	case conn.State == model.Misnamed:
		message := fmt.Sprintf("%s reaches its leader at %s, but the leader's certificate is only for: %s",
			c.ID, conn.Server, strings.Join(conn.CertificateNames, ", "))
		advice := remedy.Advice("Put one of those in spec.leaders[0].server of that ClusterSet, " +
			"or add the address to the certificate. Then:")
		return aboutClusterSet(c, LeaderUntrusted, message, remedy.Script(advice, remedy.Restart(c)))
	}
	return nil
}

func refusedToken(c *model.MemberCluster) *Problem {
	conn := c.Connection
	left, expires := tokenLifetime(c)
	accountIsGone := conn.Token.AccountUID != "" && c.Leader.Accounts != nil && c.Account == nil
	// A token that could not be tried from here may be refused too, unless the member is heard.
	mayBeRefused := conn.State == model.Unauthorized || c.LeaderNotReached() && !c.Member.Heard()

	var message string
	switch {
	case expires && left < 0:
		message = "the token of " + c.ID + " expired " + display.Span(-left) + " ago"
	case accountIsGone && mayBeRefused:
		message = "the leader refuses the token of " + c.ID + ", whose ServiceAccount " + conn.Token.Account +
			" was deleted"
	case conn.State == model.Unauthorized:
		message = "the leader refuses the token of " + c.ID
	case conn.State == model.Forbidden:
		message = "the token of " + c.ID + " has no rights in namespace " + conn.Namespace + " on the leader"
		return aboutSecret(c, TokenRefused, message, remedy.GrantRights(c))
	case c.Member.Unheard() && lacksOwnAccount(c):
		message = "from Antrea v2.7 each member needs a ServiceAccount that is marked for it, and the token of " +
			c.ID + " is for " + conn.Token.Account + ", which is not"
	default:
		return nil
	}
	return aboutSecret(c, TokenRefused, message, remedy.NewToken(c))
}

// tokenLifetime goes by the leader's clock if it can, since that is the clock by which tokens expire.
func tokenLifetime(c *model.MemberCluster) (left time.Duration, expires bool) {
	now := c.Now
	if c.Leader.Readable {
		now = c.Leader.Now
	}
	end := c.Connection.Token.Expires
	return end.Sub(now), !end.IsZero()
}

// lacksOwnAccount reports whether the leader wants a ServiceAccount that is marked for the member,
// and the token's is not.
func lacksOwnAccount(c *model.MemberCluster) bool {
	// A member keeps the first complaint of an outage, which in an upgrade is about the webhook being down.
	hasComplained := strings.Contains(c.ClusterSet.Disconnected, antrea.AccountMark)
	if c.Leader.Accounts == nil {
		return hasComplained
	}
	isMarkedForOther := c.Account != nil && c.Account.ClusterID != c.ID
	return isMarkedForOther && (c.Leader.BindsIDs || hasComplained)
}

// oldSecret finds a member whose Antrea complains of a token or a CA, though those in its Secret work.
func oldSecret(c *model.MemberCluster) *Problem {
	complaint := c.ClusterSet.Disconnected
	isAboutSecret := strings.Contains(complaint, "Unauthorized") || strings.Contains(complaint, "x509:")
	secretWorks := c.Leader.Readable && c.Connection.State == model.Connected
	if !isAboutSecret || !secretWorks || !c.Member.Unheard() {
		return nil
	}
	message := "the leader accepts what Secret " + c.ClusterSet.Secret + " of " + c.ID + " has now, but has refused " +
		"its antrea-mc-controller, which reads that Secret only at its start" + evictionClause(c.Leader, c.Member)
	return aboutSecret(c, RestartNeeded, message, remedy.Restart(c))
}

// unreachableLeader tells a member that cannot reach its leader from a workstation that cannot.
func unreachableLeader(s *model.Set, c *model.MemberCluster) *Problem {
	complaint := c.ClusterSet.Disconnected
	gotThrough := strings.Contains(complaint, "webhook") // only the leader's API server would speak of one
	memberReachesIt := s.Leader.Readable && (gotThrough || !c.Member.Unheard())
	if !c.LeaderNotReached() || memberReachesIt {
		return nil
	}

	problem := aboutClusterSet(c, LeaderUnreachable, "", "")
	switch {
	case s.InMemberController:
		problem.Message = fmt.Sprintf("%s cannot read its leader: %v", c.ID, c.Connection.Err)
		problem.Evidence = stillThere
	case s.Leader.Readable:
		problem.Message = fmt.Sprintf("the leader does not hear %s, and the address that it uses, %s, "+
			"cannot be reached from here either%s", c.ID, c.Connection.Server, firstError(c))
		advice := remedy.Advice("If that way is open, its controller has stopped:")
		problem.Remedy = remedy.Script(remedy.OpenNetwork(c), advice, remedy.Revive(c))
	case complaint != "" && !gotThrough:
		problem.Message = fmt.Sprintf("%s is disconnected, and its leader at %s cannot be reached from here either%s",
			c.ID, c.Connection.Server, firstError(c))
		problem.Remedy = remedy.OpenNetwork(c)
	default:
		problem.Message = fmt.Sprintf("the leader of %s cannot be reached from here, "+
			"though %[1]s itself reports no such trouble: %v", c.ID, c.Connection.Err)
		problem.Remedy = remedy.Advice("Add the leader's own context to --contexts. " +
			"It then serves in place of that address.")
	}
	return problem
}

// firstError words a ClusterSet's status as the hint that it is: Antrea keeps the first error of an outage.
func firstError(c *model.MemberCluster) string {
	if c.ClusterSet.Disconnected == "" {
		return ""
	}
	return " (hint: its outage began with this error, which may be over: " + c.ClusterSet.Disconnected + ")"
}

func aboutClusterSet(c *model.MemberCluster, reason, message, remedy string) *Problem {
	return &Problem{
		Reason:  reason,
		Cluster: c.ID,
		Object:  clusterSetObject(c),
		Message: message,
		Remedy:  remedy,
	}
}

func aboutSecret(c *model.MemberCluster, reason, message, remedy string) *Problem {
	problem := aboutClusterSet(c, reason, message, remedy)
	problem.Object = Object{"Secret", c.Namespace, c.ClusterSet.Secret}
	return problem
}

func needTokens(s *model.Set) (unchecked []Unchecked) {
	for _, c := range s.Clusters {
		switch {
		case c.Connection.State == model.Untried:
			why := c.Connection.Err.Error()
			unchecked = append(unchecked, unread(c.ID, "the token", why, "allow getting the Secret"))
		case c.LeaderNotReached() && !s.Leader.IsDead:
			unchecked = append(unchecked, Unchecked{
				Cluster:      c.ID,
				What:         "the token",
				Message:      c.Connection.Err.Error(),
				Remedy:       "run check where the leader's address in the ClusterSet can be reached",
				NeedsPackets: true,
			})
		}
	}
	return unchecked
}

func needLeaderClusterSet(s *model.Set) []Unchecked {
	if lacking := needLeaderContext(s); lacking != nil || s.Leader.ClusterSet != nil {
		return lacking
	}
	message := "none was found in namespace " + s.Leader.Namespace + "; without one, Antrea refuses every heartbeat"
	return []Unchecked{unread(s.Leader.Name, "the ClusterSet", message, "it must exist, and be readable")}
}
