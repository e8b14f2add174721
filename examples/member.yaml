# The member east of the ClusterSet in leader.yaml.
# Objects that mcgc should delete have the label example=garbage.
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
# Service cart is still imported.
apiVersion: v1
kind: Service
metadata:
  name: antrea-mc-cart
  namespace: shop
  annotations: {multicluster.antrea.io/imported-service: "true"}
spec: {ports: [{port: 80}]}
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata: {name: cart, namespace: shop}
spec: {type: ClusterSetIP, ports: [{port: 80}]}
---
# Service pay is not, and still sends traffic to a cluster that is gone.
apiVersion: v1
kind: Service
metadata:
  name: antrea-mc-pay
  namespace: shop
  labels: {example: garbage}
  annotations: {multicluster.antrea.io/imported-service: "true"}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Endpoints
metadata:
  name: antrea-mc-pay
  namespace: shop
  labels: {example: garbage}
  annotations: {multicluster.antrea.io/imported-service: "true"}
subsets: [{addresses: [{ip: 192.0.2.7}], ports: [{port: 80}]}]
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata: {name: pay, namespace: shop, labels: {example: garbage}}
spec: {type: ClusterSetIP, ports: [{port: 80}]}
---
# Another tool's ServiceImport.
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata: {name: mesh, namespace: shop}
spec: {type: ClusterSetIP, ports: [{port: 80}]}
---
apiVersion: crd.antrea.io/v1beta1
kind: ClusterNetworkPolicy
metadata:
  name: antrea-mc-lockdown
  annotations: {multicluster.antrea.io/imported-acnp: "true"}
spec: {priority: 1}
---
# A policy that was revoked on the leader, and is still in force here.
apiVersion: crd.antrea.io/v1beta1
kind: ClusterNetworkPolicy
metadata:
  name: antrea-mc-old
  labels: {example: garbage}
  annotations: {multicluster.antrea.io/imported-acnp: "true"}
spec: {priority: 1}
