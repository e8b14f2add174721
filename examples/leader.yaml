# A leader with two live members, east and west, and a dead one, north.
# Objects that mcgc should delete have the label example=garbage.
apiVersion: v1
kind: Namespace
metadata: {name: antrea-multicluster}
---
# A new announce has no heartbeat yet, and counts as heard when it was created.
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: MemberClusterAnnounce
metadata: {name: member-announce-from-east, namespace: antrea-multicluster}
clusterID: east
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: MemberClusterAnnounce
metadata: {name: member-announce-from-west, namespace: antrea-multicluster}
clusterID: west
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: MemberClusterAnnounce
metadata:
  name: member-announce-from-north
  namespace: antrea-multicluster
  labels: {example: garbage}
  annotations: {touch-ts: "2025-01-01T00:00:00Z"}
  finalizers: [memberclusterannounce.finalizer.antrea.io/north]
clusterID: north
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata: {name: north-shop-cart-endpoints, namespace: antrea-multicluster, labels: {example: garbage}}
spec: {clusterID: north, kind: Endpoints, namespace: shop, name: cart}
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata: {name: west-shop-cart-service, namespace: antrea-multicluster}
spec: {clusterID: west, kind: Service, namespace: shop, name: cart}
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata: {name: west-shop-cart-endpoints, namespace: antrea-multicluster}
spec: {clusterID: west, kind: Endpoints, namespace: shop, name: cart}
---
# East once exported cart too, and has no ServiceExport for it any more.
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata: {name: east-shop-cart-service, namespace: antrea-multicluster, labels: {example: garbage}}
spec: {clusterID: east, kind: Service, namespace: shop, name: cart}
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata: {name: lockdown, namespace: antrea-multicluster}
spec: {kind: AntreaClusterNetworkPolicy, name: lockdown}
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata: {name: shop-cart-service, namespace: antrea-multicluster}
spec: {kind: ServiceImport, namespace: shop, name: cart}
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata: {name: shop-cart-endpoints, namespace: antrea-multicluster}
spec: {kind: Endpoints, namespace: shop, name: cart}
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata: {name: lockdown-antreaclusternetworkpolicy, namespace: antrea-multicluster}
spec: {kind: AntreaClusterNetworkPolicy, name: lockdown}
---
# No export backs this import.
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata: {name: south-clusterinfo, namespace: antrea-multicluster, labels: {example: garbage}}
spec: {kind: ClusterInfo, name: south-clusterinfo}
