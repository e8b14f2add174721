package survey

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

// Names returns what one cluster knows of a kind of import, for a shell to offer: Services as
// namespace/name, policies, or for ClusterInfo, members. It leaves out whatever cannot be read.
func Names(ctx context.Context, cluster *kube.Cluster, namespace string, kind antrea.Kind) []string {
	names := sets.New[string]()
	found, _ := Discover(ctx, cluster, namespace)
	for _, participant := range found.Participants {
		if participant.Role == leader.Name {
			addLeaderNames(ctx, names, cluster, participant, kind)
		} else {
			addMemberNames(ctx, names, cluster, participant, kind)
		}
	}
	return sets.List(names.Delete(""))
}

func addLeaderNames(
	ctx context.Context,
	names sets.Set[string],
	cluster *kube.Cluster,
	participant Participant,
	kind antrea.Kind,
) {
	if kind == antrea.KindClusterInfo {
		announces, _ := list(ctx, antrea.Announces(cluster, participant.Namespace))
		add(names, announces, func(a *antrea.Announce) string { return a.ClusterID })
		return
	}
	isOfKind := func(i *antrea.Import) bool { return i.Kind == kind }
	imports, _ := list(ctx, antrea.Imports(cluster, participant.Namespace).Where(isOfKind))
	add(names, imports, func(i *antrea.Import) string {
		return strings.TrimPrefix(i.Needs.Namespace+"/"+i.Needs.Name, "/")
	})
}

func addMemberNames(
	ctx context.Context,
	names sets.Set[string],
	cluster *kube.Cluster,
	participant Participant,
	kind antrea.Kind,
) {
	switch kind {
	case antrea.KindClusterInfo:
		others, _ := list(ctx, antrea.ClusterInfoImports(cluster, participant.Namespace))
		add(names, others, func(l *antrea.Local) string {
			return strings.TrimSuffix(l.Name, antrea.ClusterInfoName(""))
		})
		if participant.ClusterSet != nil {
			names.Insert(participant.ClusterSet.ClusterID)
		}
		isIDClaim := func(c *antrea.Claim) bool { return c.Subject == antrea.IDClaim }
		claims, _ := list(ctx, antrea.Claims(cluster, participant.Namespace).Where(isIDClaim))
		add(names, claims, func(c *antrea.Claim) string { return c.Value })
	case antrea.KindACNP:
		policies, _ := list(ctx, antrea.ACNPs(cluster))
		add(names, policies, func(l *antrea.Local) string { return strings.TrimPrefix(l.Name, antrea.ImportedPrefix) })
	default:
		imports, _ := list(ctx, antrea.ServiceImports(cluster))
		add(names, imports, func(l *antrea.Local) string { return l.Namespace + "/" + l.Name })
		exports, _ := list(ctx, antrea.ServiceExports(cluster))
		add(names, exports, func(e *antrea.ServiceExport) string { return e.Namespace + "/" + e.Name })
	}
}

func add[T kube.Object](names sets.Set[string], records []T, name func(T) string) {
	for _, record := range records {
		names.Insert(name(record))
	}
}
