# The ServiceAccount is outside Antrea's namespace, because Antrea's webhook
# refuses to let one inside it delete an announce.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mcgc-leader
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcgc-leader
  namespace: antrea-multicluster
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader}
rules:
  # The patch removes Antrea's finalizer where Antrea no longer does.
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [memberclusterannounces]
    verbs: [get, list, watch, delete, patch]
  # Create puts parked exports back. Patch drains, and undrains.
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [resourceexports]
    verbs: [get, list, watch, delete, create, patch]
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [resourceimports]
    verbs: [get, list, watch, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mcgc-leader
  namespace: antrea-multicluster
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-leader}
subjects:
  - {kind: ServiceAccount, name: mcgc-leader, namespace: mcgc-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcgc-leader
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader}
rules:
  # Parked exports.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, delete, create]
  # The controller's settings, for status, check and explain.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [mcgc-leader.antrea-multicluster]
    verbs: [create, patch]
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
  name: mcgc-leader
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-leader}
subjects:
  - {kind: ServiceAccount, name: mcgc-leader, namespace: mcgc-system}
