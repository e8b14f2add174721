# The member's RBAC as the first release shipped it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcgc-member
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
rules:
  # What Antrea imports.
  - apiGroups: [""]
    resources: [services, endpoints]
    verbs: [get, list, watch, delete]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports]
    verbs: [get, list, watch, delete]
  - apiGroups: [crd.antrea.io]
    resources: [clusternetworkpolicies]
    verbs: [get, list, watch, delete]
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [labelidentities]
    verbs: [get, list, watch, delete]
  # The sources of this member's exports.
  - apiGroups: [""]
    resources: [pods, namespaces]
    verbs: [list, watch]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceexports]
    verbs: [list, watch]
  # In all namespaces, so that a wrong -n cannot pass for a cluster that has left.
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [clustersets]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcgc-member
  namespace: kube-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
rules:
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [clusterinfoimports, gateways]
    verbs: [get, list, watch, delete]
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [clusterclaims]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [leader-token]
    verbs: [get]
