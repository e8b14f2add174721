# Written by `make generate`, from the RBAC in manifests/*/access. Change that.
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
  - apiGroups:
    - ""
    resources:
    - services
    - endpoints
    verbs:
    - list
  - apiGroups:
    - multicluster.x-k8s.io
    resources:
    - serviceimports
    verbs:
    - list
  - apiGroups:
    - crd.antrea.io
    resources:
    - clusternetworkpolicies
    verbs:
    - list
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - labelidentities
    verbs:
    - list
  - apiGroups:
    - crd.antrea.io
    resources:
    - tiers
    verbs:
    - list
  - apiGroups:
    - ""
    resources:
    - pods
    - namespaces
    verbs:
    - list
  - apiGroups:
    - discovery.k8s.io
    resources:
    - endpointslices
    verbs:
    - list
  - apiGroups:
    - multicluster.x-k8s.io
    resources:
    - serviceexports
    verbs:
    - list
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - clustersets
    verbs:
    - list
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - list
  - apiGroups:
    - crd.antrea.io
    resources:
    - clustergroups
    verbs:
    - list
  - apiGroups:
    - ""
    resources:
    - serviceaccounts
    verbs:
    - list
  - apiGroups:
    - apiextensions.k8s.io
    resourceNames:
    - clusternetworkpolicies.crd.antrea.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcgc-member-audit
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member-audit}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mcgc-member-audit}
subjects:
  - {kind: ServiceAccount, name: mcgc-member-audit, namespace: mcgc-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcgc-member-audit
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member-audit}
rules:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mcgc-member-audit
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member-audit}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-member-audit}
subjects:
  - {kind: ServiceAccount, name: mcgc-member-audit, namespace: mcgc-system}
