package antrea

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// AccountMark is the annotation that ties a ServiceAccount on the leader to a member, from v2.7.
const AccountMark = "multicluster.antrea.io/cluster-id"

// Account is a ServiceAccount on the leader.
type Account struct {
	kube.Meta
	// ClusterID is the member that it admits, or is empty.
	ClusterID string
}

// Accounts is the ServiceAccounts in the leader's namespace.
func Accounts(leader *kube.Cluster, namespace string) mirror.Of[*Account] {
	collection := kube.Collection{
		Resource:  kube.Core("ServiceAccount", "serviceaccounts"),
		Cluster:   leader,
		Namespace: namespace,
	}
	return mirror.DefineByMetadata(collection, func(full *metav1.ObjectMeta) *Account {
		return &Account{Meta: kube.MetaOf(full), ClusterID: full.Annotations[AccountMark]}
	})
}

// Leftover describes the risk of an account whose member is gone.
func (a *Account) Leftover() string {
	return "whoever has a token of ServiceAccount " + a.Name + " can still join and export as " + a.ClusterID
}
