package survey

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

// Names returns what one cluster knows of a kind of import, for a shell to offer: Services as
// namespace/name, policies, or for ClusterInfo, members. It leaves out whatever cannot be read.
func Names(ctx context.Context, cluster *kube.Cluster, namespace string, kind antrea.Kind) []string {
	names := sets.New[string]()
	seats, _ := Discover(ctx, cluster, namespace)
	for _, seat := range seats {
		switch onLeader := seat.Role == leader.Name; {
		case onLeader && kind == antrea.KindClusterInfo:
			announces, _ := list(ctx, antrea.Announces(cluster, seat.Namespace))
			add(names, announces, func(a *antrea.Announce) string { return a.ClusterID })
		case onLeader:
			imports, _ := list(ctx, antrea.Imports(cluster, seat.Namespace).Where(func(i *antrea.Import) bool { return i.Kind == kind }))
			add(names, imports, func(i *antrea.Import) string { return strings.TrimPrefix(i.Needs.Namespace+"/"+i.Needs.Name, "/") })
		case kind == antrea.KindClusterInfo:
			others, _ := list(ctx, antrea.ClusterInfoImports(cluster, seat.Namespace))
			add(names, others, func(l *antrea.Local) string { return strings.TrimSuffix(l.Name, antrea.ClusterInfoName("")) })
			if seat.Set != nil {
				names.Insert(seat.Set.ClusterID)
			}
			claims, _ := list(ctx, antrea.Claims(cluster, seat.Namespace).Where(func(c *antrea.Claim) bool { return c.Subject == antrea.IDClaim }))
			add(names, claims, func(c *antrea.Claim) string { return c.Value })
		case kind == antrea.KindACNP:
			policies, _ := list(ctx, antrea.ACNPs(cluster))
			add(names, policies, func(l *antrea.Local) string { return strings.TrimPrefix(l.Name, antrea.ImportedPrefix) })
		default:
			imports, _ := list(ctx, antrea.ServiceImports(cluster))
			add(names, imports, func(l *antrea.Local) string { return l.Namespace + "/" + l.Name })
			exports, _ := list(ctx, antrea.ServiceExports(cluster))
			add(names, exports, func(e *antrea.ServiceExport) string { return e.Namespace + "/" + e.Name })
		}
	}
	return sets.List(names.Delete(""))
}

func add[T kube.Object](names sets.Set[string], records []T, name func(T) string) {
	for _, record := range records {
		names.Insert(name(record))
	}
}
