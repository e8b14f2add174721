apiVersion: v1
kind: ServiceAccount
metadata:
  name: mcgc-member-audit
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member-audit}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcgc-member-audit
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member-audit}
rules:
  - apiGroups: [""]
    resources: [services, endpoints, pods, namespaces]
    verbs: [list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports, serviceexports]
    verbs: [list]
  - apiGroups: [crd.antrea.io]
    resources: [clusternetworkpolicies, tiers]
    verbs: [list]
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [labelidentities, clustersets]
    verbs: [list]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [clusternetworkpolicies.crd.antrea.io]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcgc-member-audit
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member-audit}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mcgc-member-audit}
subjects:
  - {kind: ServiceAccount, name: mcgc-member-audit, namespace: mcgc-system}
