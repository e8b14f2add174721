package check

import (
	"cmp"
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// This file has the part of the answer that says what there is, and not what is wrong.

// Member is one member, whether or not it has a context.
type Member struct {
	ClusterSet string `json:"clusterSet"`
	ClusterID  string `json:"clusterID"`
	Context    string `json:"context,omitempty"`
	// State is the leader's word. It is empty if the leader could not be read, or does not know the member.
	State report.MemberState `json:"state,omitempty"`
	// SilentSeconds is nil if there is no heartbeat to count from.
	SilentSeconds *int64 `json:"silentSeconds,omitempty"`
	// Drained counts the Services whose traffic is off it.
	Drained int `json:"drained,omitempty"`
	// Gateway is an address, None or Unknown.
	Gateway string `json:"gateway"`
	// Mcgc is the version of its controller, NoneSeen or Unknown.
	Mcgc string `json:"mcgc"`
}

// What stands for a Gateway or a controller that has no value.
const (
	None     = "none"
	NoneSeen = "none seen"
	Unknown  = "unknown"
)

// Service is one that is exported.
type Service struct {
	ClusterSet string `json:"clusterSet"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
	// ServedBy has the members that get its traffic, and so none that is drained.
	ServedBy []string `json:"servedBy"`
}

func membersOf(s *model.Set) (members []Member) {
	for _, m := range s.Members {
		member := Member{
			ClusterSet: s.Name,
			ClusterID:  m.ID,
			State:      m.Status.State,
			Drained:    m.Status.Drained,
			Gateway:    cmp.Or(m.GatewayIP(), None),
			Mcgc:       Unknown,
		}
		if m.Announced {
			member.SilentSeconds = &m.Status.SilentSeconds
		}
		if !s.Leader.Readable && m.GatewayIP() == "" {
			member.Gateway = Unknown
		}
		if m.Cluster != nil {
			member.Context = m.Cluster.Context
			member.Mcgc = mcgcOn(&m.Cluster.Cluster, true)
		}
		members = append(members, member)
	}
	return members
}

func mcgcOn(c *model.Cluster, hasContext bool) string {
	switch {
	case !hasContext || c.ControllerErr != nil:
		return Unknown
	case c.Controller == nil:
		return NoneSeen
	}
	return fmt.Sprintf("%.40s", cmp.Or(c.Controller.Version, Unknown))
}

// leaderName prefers the context, which the reader has typed, to the ID in the ClusterSet.
func leaderName(s *model.Set) string {
	if s.Leader.Context != "" {
		return s.Leader.Context
	}
	for _, c := range s.Clusters {
		if c.ClusterSet != nil {
			return c.ClusterSet.LeaderID
		}
	}
	return Unknown
}

func servicesOf(s *model.Set) (services []Service) {
	for _, service := range s.Services() {
		servers := append([]string{}, s.ServersOf(service)...)
		services = append(services, Service{s.Name, service.Namespace, service.Name, servers})
	}
	return services
}
