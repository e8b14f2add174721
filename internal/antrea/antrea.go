// Package antrea is Antrea Multi-cluster's vocabulary: its kinds, names and
// marks, and records of the few fields that mcgc reads, from v1.7 to v2.7.
package antrea

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Group is the API group of Antrea Multi-cluster.
const Group = "multicluster.crd.antrea.io"

// Antrea's namespaces, unless its installer chose others.
const (
	LeaderNamespace = "antrea-multicluster"
	MemberNamespace = "kube-system"
)

func multicluster(kind, plural string) kube.Resource {
	return kube.Resource{Kind: kind, Group: Group, Plural: plural, Versions: []string{"v1alpha1"}, Advice: advice}
}

var advice = kube.Advice{
	Missing: "install Antrea Multi-cluster's CRDs, or check that --context names the right cluster",
	Denied: "run mcgc as a person, or as a ServiceAccount outside Antrea's namespace, " +
		"or change that webhook's policy",
	WebhookDown: "bring that webhook back (Antrea's is served by antrea-mc-controller), " +
		"or remove its configuration if it is uninstalled",
}

// The field managers of Antrea's controller, and of mcgc.
const (
	antreaManager = "antrea-mc-controller"
	ownManager    = kube.UserAgent
)

func isOurs(manager string) bool { return manager == antreaManager || manager == ownManager }

// editor names the latest field manager, status aside, unless that is Antrea or mcgc.
func editor(meta *metav1.ObjectMeta) (manager string) {
	var latest time.Time
	for _, entry := range meta.ManagedFields {
		if entry.Subresource != "" || entry.Time == nil {
			continue
		}
		editedInSameSecond := entry.Time.Time.Equal(latest) && !isOurs(entry.Manager)
		if entry.Time.After(latest) || editedInSameSecond {
			manager, latest = entry.Manager, entry.Time.Time
		}
	}
	if isOurs(manager) {
		return ""
	}
	return kube.Shared(manager)
}

func metaOnly(full *metav1.ObjectMeta) *kube.Meta { return new(kube.MetaOf(full)) }

// lastWrite is the API server's time of the last write to an object. Status writes
// and mcgc's patches do not count, because both happen even when no member is alive.
func lastWrite(meta *metav1.ObjectMeta) time.Time {
	last := meta.CreationTimestamp.Time
	for _, entry := range meta.ManagedFields {
		counts := entry.Subresource == "" && entry.Manager != ownManager
		if counts && entry.Time != nil && entry.Time.After(last) {
			last = entry.Time.Time
		}
	}
	return last
}
