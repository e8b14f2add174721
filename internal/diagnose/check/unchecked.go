package check

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

// Unchecked is something that a check needs, and that could not be read. It changes no exit code.
type Unchecked struct {
	// Cluster is a member's ID, or the leader's context.
	Cluster string `json:"cluster"`
	// What is one of the constants below, and Message says why it is unknown.
	What    string `json:"what"`
	Message string `json:"message"`
	// Remedy says how to have it checked.
	Remedy string `json:"remedy"`
}

// What can go unchecked.
const (
	wholeCluster     = "all"
	someObjects      = "some objects"
	theClusterSet    = "the ClusterSet"
	theToken         = "the token"
	theSettings      = antrea.SettingsName
	theConfig        = antrea.ConfigName
	theNodes         = "the Nodes"
	thePolicyCRD     = "the policy CRD"
	theAccounts      = "the ServiceAccounts"
	theController    = "mcgc's controller"
	theEndpointTypes = "endpointIPType"
	theRoutesToPods  = "the network's routes to Pods"
)

const (
	addContext = "add a context for each to --contexts"
	allowList  = "allow listing"
)

// need returns what is unknown of one thing that checks read.
type need func(*clusterSet) []Unchecked

func needLeader(c *clusterSet) []Unchecked {
	switch {
	case c.Leader == nil:
		return []Unchecked{{c.leaderName(), wholeCluster, "there is no way to read it", addContext}}
	case !c.readable():
		return []Unchecked{{c.leaderName(), wholeCluster, "it could not be read", "see the errors"}}
	}
	return nil
}

// needLeaderContext is for what no member's token can read.
func needLeaderContext(c *clusterSet) []Unchecked {
	if c.readable() && c.Leader.ViaMember != nil {
		message := "a member's token cannot read its ClusterSet, its settings, what is parked or who has access"
		return []Unchecked{{c.leaderName(), someObjects, message, "add its own context to --contexts"}}
	}
	return needLeader(c)
}

func needAccounts(c *clusterSet) []Unchecked {
	if lacking := needLeaderContext(c); lacking != nil || c.Leader.Accounts != nil {
		return lacking
	}
	return []Unchecked{{c.leaderName(), theAccounts, "they cannot be listed", allowList}}
}

// needContexts is for a check that needs no more of a member than its ClusterSet.
func needContexts(c *clusterSet) (unchecked []Unchecked) {
	for _, id := range c.ids {
		isEvicted := !c.announced.Has(id) && c.statuses[id].Exports == 0
		if c.contexts[id] == nil && !isEvicted {
			unchecked = append(unchecked, Unchecked{id, wholeCluster, "no context leads to it", addContext})
		}
	}
	return unchecked
}

// needLeaderClusterSet is for the comparison of the members' ClusterSets with it.
func needLeaderClusterSet(c *clusterSet) []Unchecked {
	if lacking := needLeaderContext(c); lacking != nil || c.Leader.ClusterSet != nil {
		return lacking
	}
	message := "none was found in namespace " + c.Leader.Namespace + "; without one, Antrea refuses every heartbeat"
	return []Unchecked{{c.leaderName(), theClusterSet, message, "it must exist, and be readable"}}
}

func needTokens(c *clusterSet) []Unchecked {
	unchecked := needContexts(c)
	for _, m := range c.Members {
		switch {
		case m.Connection.State == survey.Untried:
			remedy := "allow getting the Secret"
			unchecked = append(unchecked, Unchecked{m.ID, theToken, m.Connection.Err.Error(), remedy})
		case leaderNotReached(m.Connection):
			remedy := "run check where the leader's address in the ClusterSet can be reached"
			unchecked = append(unchecked, Unchecked{m.ID, theToken, m.Connection.Err.Error(), remedy})
		}
	}
	return unchecked
}

// needMembers is for a check that compares each member with the leader.
func needMembers(c *clusterSet) []Unchecked {
	unchecked := slices.Concat(needLeader(c), needContexts(c))
	for _, m := range c.Members {
		lacks := func(what, message, remedy string) {
			unchecked = append(unchecked, Unchecked{nameOf(m), what, message, remedy})
		}
		switch {
		case m.Report == nil || m.ID == "":
			lacks(wholeCluster, "it could not be compared with its leader", "mend what is reported first")
		case len(m.Report.Errors) > 0:
			lacks(someObjects, m.Report.Errors[0].Message, "see the errors")
		case len(m.Engine.SkipRules) > 0:
			unchecked = append(unchecked, skippedRules(nameOf(m), &m.Participant))
		case m.Inventory.Incomplete != nil:
			lacks(someObjects, m.Inventory.Incomplete.Error(), allowList)
		case c.isJoining(m.ID):
			lacks(wholeCluster, "it has only just joined", "only just joined, so check again in a minute")
		}
	}
	return unchecked
}

// needLeaderRules is for what only the leader's rules compare.
func needLeaderRules(c *clusterSet) []Unchecked {
	if c.readable() && len(c.Leader.Engine.SkipRules) > 0 {
		return []Unchecked{skippedRules(c.leaderName(), &c.Leader.Participant)}
	}
	return nil
}

// skippedRules may come from the settings that a controller has published.
func skippedRules(cluster string, participant *survey.Participant) Unchecked {
	message := "--skip-rules has " + strings.Join(participant.Engine.SkipRules, ", ")
	return Unchecked{cluster, "skipped rules", message, "pass --skip-rules= to run them all"}
}

// needOfMembers returns the need for one more thing of each member that was compared with the leader.
func needOfMembers(what, remedy string, whyUnknown func(*survey.Member) error) need {
	return func(c *clusterSet) (unchecked []Unchecked) {
		for _, m := range c.compared() {
			if err := whyUnknown(m); err != nil {
				unchecked = append(unchecked, Unchecked{m.ID, what, err.Error(), remedy})
			}
		}
		return unchecked
	}
}

const provideFile = "it must exist, parse and be readable"

var (
	needSettings = needOfMembers(theSettings, provideFile, func(m *survey.Member) error {
		return m.Inventory.SettingsErr
	})
	needConfig = needOfMembers(theConfig, provideFile, func(m *survey.Member) error {
		return m.Setup.ConfigErr
	})
	needNodes = needOfMembers(theNodes, allowList, func(m *survey.Member) error {
		return m.Setup.NodesErr
	})
	needPolicyCRD = needOfMembers(thePolicyCRD, "allow getting it", func(m *survey.Member) error {
		return m.Setup.SchemaErr
	})
)

func needLeaderSettings(c *clusterSet) []Unchecked {
	if lacking := needLeaderContext(c); lacking != nil || c.Leader.SettingsErr == nil {
		return lacking
	}
	return []Unchecked{{c.leaderName(), theSettings, c.Leader.SettingsErr.Error(), provideFile}}
}

// needEndpointTypes names the members with a context whose addresses could be of either type.
func needEndpointTypes(c *clusterSet) (unchecked []Unchecked) {
	for _, m := range c.compared() {
		if c.exportsServices(m.ID) && c.endpointIPType(m.ID) == "" {
			message := "neither its settings nor its exports show it"
			remedy := "make " + theSettings + " readable"
			unchecked = append(unchecked, Unchecked{m.ID, theEndpointTypes, message, remedy})
		}
	}
	return unchecked
}

// needRoutesToPods names the members whose Pods others reach only if the network routes to them.
func needRoutesToPods(c *clusterSet) (unchecked []Unchecked) {
	for _, id := range c.ids {
		if c.exportsServices(id) && c.endpointIPType(id) == antrea.PodIP && !c.gatewaysRouteToPodsOf(id) {
			message := "it exports addresses of Pods that Antrea's Gateways do not route from every member"
			remedy := "try a connection from another member"
			unchecked = append(unchecked, Unchecked{id, theRoutesToPods, message, remedy})
		}
	}
	return unchecked
}
