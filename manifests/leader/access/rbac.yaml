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
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader}
rules:
  # Parked exports, orders, the history, and the controller's settings.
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
  name: mcgc-leader
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-leader}
subjects:
  - {kind: ServiceAccount, name: mcgc-leader, namespace: mcgc-system}
