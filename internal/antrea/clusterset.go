package antrea

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// IDClaim names the ClusterClaim that holds a member's ID up to v1.12.
const IDClaim = "id.k8s.io"

// ClusterSet says which ClusterSet a cluster belongs to.
type ClusterSet struct {
	kube.Meta
	Membership
	Created time.Time
	// LeaderID is the cluster ID of the leader.
	LeaderID string
	// Disconnected is the first error of a member's present outage, or is empty. That cause may be over.
	Disconnected string
	// Ready is set once a member's controller has begun to export and import.
	Ready bool
}

// Membership is what a ClusterSet says about the way to the leader.
type Membership struct {
	ClusterID       string
	LeaderNamespace string
	Server          string
	Secret          string
}

// OfMember tells a member's ClusterSet from a leader's.
// A leader's needs no server or Secret, but Antrea's sample has both.
func (s *ClusterSet) OfMember() bool {
	namesWayToLeader := s.Server != "" || s.Secret != ""
	leadsItself := s.ClusterID != "" && s.ClusterID == s.LeaderID && s.Namespace == s.LeaderNamespace
	return namesWayToLeader && !leadsItself
}

type clusterSetJSON struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		ClusterID string `json:"clusterID"`
		Namespace string `json:"namespace"`
		Leaders   []struct {
			ClusterID string `json:"clusterID"`
			Server    string `json:"server"`
			Secret    string `json:"secret"`
		} `json:"leaders"`
	} `json:"spec"`
	Status struct {
		Clusters []struct {
			Conditions []struct{ Reason, Message string } `json:"conditions"`
		} `json:"clusterStatuses"`
		Conditions []struct {
			Status metav1.ConditionStatus `json:"status"`
		} `json:"conditions"`
	} `json:"status"`
}

// ClusterSets is the ClusterSets in a namespace, or in all if that is empty.
func ClusterSets(cluster *kube.Cluster, namespace string) mirror.Of[*ClusterSet] {
	resource := multicluster("ClusterSet", "clustersets")
	resource.Versions = []string{"v1alpha2", "v1alpha1"} // only the first has spec.clusterID
	collection := kube.Collection{Resource: resource, Cluster: cluster, Namespace: namespace, EmptyIfUnserved: true}
	return mirror.Define(collection, trimClusterSet)
}

func trimClusterSet(full *clusterSetJSON) *ClusterSet {
	set := &ClusterSet{Meta: kube.MetaOf(&full.Metadata), Created: full.Metadata.CreationTimestamp.Time}
	set.ClusterID = full.Spec.ClusterID
	set.LeaderNamespace = full.Spec.Namespace
	if leaders := full.Spec.Leaders; len(leaders) > 0 {
		set.LeaderID = leaders[0].ClusterID
		set.Server = leaders[0].Server
		set.Secret = leaders[0].Secret
	}
	set.Ready = len(full.Status.Conditions) > 0 && full.Status.Conditions[0].Status == metav1.ConditionTrue
	for _, leader := range full.Status.Clusters {
		for _, condition := range leader.Conditions {
			if condition.Reason == "Disconnected" && set.OfMember() {
				set.Disconnected = cmp.Or(condition.Message, condition.Reason)
			}
		}
	}
	return set
}

// Claim is a ClusterClaim.
type Claim struct {
	kube.Meta
	// Subject is what is claimed, such as IDClaim.
	Subject, Value string
}

type claimJSON struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	// Name is from the older form, in which metadata.name is free.
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Claims is the ClusterClaims in a member's namespace.
func Claims(member *kube.Cluster, namespace string) mirror.Of[*Claim] {
	resource := multicluster("ClusterClaim", "clusterclaims")
	resource.Versions = []string{"v1alpha2", "v1alpha1"}
	collection := kube.Collection{Resource: resource, Cluster: member, Namespace: namespace, EmptyIfUnserved: true}
	return mirror.Define(collection, func(full *claimJSON) *Claim {
		return &Claim{
			Meta:    kube.MetaOf(&full.Metadata),
			Subject: cmp.Or(full.Name, full.Metadata.Name),
			Value:   full.Value,
		}
	})
}
