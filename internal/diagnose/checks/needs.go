package checks

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// Unchecked is something that a check needs, and that is unknown.
type Unchecked struct {
	// Cluster is a member's ID, or the leader's context.
	Cluster string `json:"cluster"`
	// What names the thing, and Message says why it is unknown.
	What    string `json:"what"`
	Message string `json:"message"`
	// Remedy says how to have it checked.
	Remedy string `json:"remedy"`
	// NeedsPackets is set if no right and no context would show it, but only a way through the network.
	NeedsPackets bool `json:"needsPackets,omitempty"`
}

// unread is for what could have been read.
func unread(cluster, what, message, remedy string) Unchecked {
	return Unchecked{Cluster: cluster, What: what, Message: message, Remedy: remedy}
}

// need returns what is unknown of one thing that checks read. This file has those that several checks share.
type need func(*model.Set) []Unchecked

const (
	wholeCluster = "all"
	someObjects  = "some objects"

	addContext  = "add a context for each to --contexts"
	allowList   = "allow listing"
	checkLater  = "check again once it answers"
	mendFirst   = "mend what is reported first"
	provideFile = "it must exist, and be readable"
)

func needLeader(s *model.Set) []Unchecked {
	switch {
	case s.Leader.IsDead:
		return []Unchecked{unread(s.Leader.Name, wholeCluster, "it does not answer", mendFirst)}
	case !s.Leader.Found:
		return []Unchecked{unread(s.Leader.Name, wholeCluster, "there is no way to read it", addContext)}
	case !s.Leader.Readable:
		return []Unchecked{unread(s.Leader.Name, wholeCluster, "it could not be read", "see the errors")}
	}
	return nil
}

// needLeaderContext is for what no member's token can read.
func needLeaderContext(s *model.Set) []Unchecked {
	if s.Leader.Readable && !s.Leader.HasContext {
		message := "a member's token cannot read its ClusterSet, its settings, what is parked or who has access"
		return []Unchecked{unread(s.Leader.Name, someObjects, message, "add its own context to --contexts")}
	}
	return needLeader(s)
}

func needAccounts(s *model.Set) []Unchecked {
	if lacking := needLeaderContext(s); lacking != nil || s.Leader.Accounts != nil {
		return lacking
	}
	return []Unchecked{unread(s.Leader.Name, "the ServiceAccounts", "they cannot be listed", allowList)}
}

func needLeaderSettings(s *model.Set) []Unchecked {
	if lacking := needLeaderContext(s); lacking != nil || unknown(s.Leader.SettingsErr) == nil {
		return lacking
	}
	return []Unchecked{unread(s.Leader.Name, antrea.SettingsName, s.Leader.SettingsErr.Error(), provideFile)}
}

// needContexts is for a check that needs no more of a member than its ClusterSet.
func needContexts(s *model.Set) (unchecked []Unchecked) {
	for _, m := range s.Members {
		switch {
		case len(m.Clusters) > 0, m.Gone():
		case m.MayHaveDeadContext:
			unchecked = append(unchecked, unread(m.ID, wholeCluster, "it does not answer", checkLater))
		default:
			unchecked = append(unchecked, unread(m.ID, wholeCluster, "no context leads to it", addContext))
		}
	}
	return unchecked
}

// needMembers is for a check that compares each member with the leader.
func needMembers(s *model.Set) []Unchecked {
	unchecked := slices.Concat(needLeader(s), needContexts(s))
	for _, c := range s.Clusters {
		lacks := func(what, message, remedy string) {
			unchecked = append(unchecked, unread(c.Name, what, message, remedy))
		}
		switch {
		case !c.Judged || c.ID == "":
			lacks(wholeCluster, "it could not be compared with its leader", mendFirst)
		case len(c.Report.Errors) > 0:
			lacks(someObjects, c.Report.Errors[0].Message, "see the errors")
		case len(c.SkippedRules) > 0:
			unchecked = append(unchecked, skippedRules(&c.Cluster))
		case c.Inventory.Incomplete != nil:
			lacks(someObjects, c.Inventory.Incomplete.Error(), allowList)
		case c.Member.Joining:
			lacks(wholeCluster, "it has only just joined", "only just joined, so check again in a minute")
		}
	}
	return unchecked
}

// skippedRules may come from the settings that a controller has published.
func skippedRules(c *model.Cluster) Unchecked {
	message := "--skip-rules has " + strings.Join(c.SkippedRules, ", ")
	return unread(c.Name, "skipped rules", message, "pass --skip-rules= to run them all")
}

// needOfMembers returns the need for one more thing of each member that was compared with the leader.
func needOfMembers(what, remedy string, whyUnknown func(*model.MemberCluster) error) need {
	return func(s *model.Set) (unchecked []Unchecked) {
		for _, c := range s.Compared {
			if err := whyUnknown(c); err != nil {
				unchecked = append(unchecked, unread(c.ID, what, err.Error(), remedy))
			}
		}
		return unchecked
	}
}

// unknown passes over the error of a file that was read, and is a problem.
func unknown(err error) error {
	if antrea.Invalid(err) != nil {
		return nil
	}
	return err
}

var needSettings = needOfMembers(antrea.SettingsName, provideFile, func(c *model.MemberCluster) error {
	return unknown(c.Inventory.SettingsErr)
})

func needConfig(s *model.Set) (unchecked []Unchecked) {
	for _, c := range s.Compared {
		needs := func(what string, err error) {
			if unknown(err) != nil {
				unchecked = append(unchecked, unread(c.ID, what, err.Error(), provideFile))
			}
		}
		needs(antrea.ConfigName, c.Setup.ConfigErr)
		if config := c.Setup.Config; config != nil {
			needs(antrea.AgentFile, config.AgentErr)
			needs(antrea.ControllerFile, config.ControllerErr)
		}
	}
	return unchecked
}

// needIPTypes names the members with a context whose addresses could be of either type.
func needIPTypes(s *model.Set) (unchecked []Unchecked) {
	for _, c := range s.Compared {
		if c.Member.ExportsServices && c.Member.IPType == "" {
			message := "neither its settings nor its exports show it"
			remedy := "make " + antrea.SettingsName + " readable"
			unchecked = append(unchecked, unread(c.ID, "endpointIPType", message, remedy))
		}
	}
	return unchecked
}
