apiVersion: v1
kind: ServiceAccount
metadata:
  name: mcgc-member
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcgc-member
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
rules:
  # What Antrea imports. Create makes again what was deleted just as its source came back.
  - apiGroups: [""]
    resources: [services, endpoints]
    verbs: [get, list, watch, delete, create]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports]
    verbs: [get, list, watch, delete, create]
  - apiGroups: [crd.antrea.io]
    resources: [clusternetworkpolicies]
    verbs: [get, list, watch, delete, create]
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [labelidentities]
    verbs: [get, list, watch, delete, create]
  # A policy is imported only where its Tier is.
  - apiGroups: [crd.antrea.io]
    resources: [tiers]
    verbs: [list, watch]
  # The sources of this member's exports.
  - apiGroups: [""]
    resources: [pods, namespaces]
    verbs: [list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceexports]
    verbs: [list, watch]
  # In all namespaces, so that a wrong -n cannot pass for a cluster that has left.
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [clustersets]
    verbs: [list, watch]
  # The Gateway Nodes, for the checks.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list]
  # What a policy names, for the checks.
  - apiGroups: [crd.antrea.io]
    resources: [clustergroups]
    verbs: [list]
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [list]
  # Which fields of a policy this cluster drops or refuses.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [clusternetworkpolicies.crd.antrea.io]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcgc-member
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mcgc-member}
subjects:
  - {kind: ServiceAccount, name: mcgc-member, namespace: mcgc-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcgc-member
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
rules:
  # The history, the member's memory, and the controller's settings.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, delete, create, patch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
  # Leader election records who holds the Lease.
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mcgc-member
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-member}
subjects:
  - {kind: ServiceAccount, name: mcgc-member, namespace: mcgc-system}
