# The rights in Antrea's namespace. manifests/pinned says why they are in a List.
apiVersion: v1
kind: Pinned
metadata:
  name: mcgc-leader
  namespace: mcgc-system
pinned:
  - apiVersion: rbac.authorization.k8s.io/v1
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
      # Create makes again what was deleted just as its export came back.
      - apiGroups: [multicluster.crd.antrea.io]
        resources: [resourceimports]
        verbs: [get, list, watch, delete, create]
      - apiGroups: [""]
        resources: [events]
        verbs: [create]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: mcgc-leader
      namespace: antrea-multicluster
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-leader}
    subjects:
      - {kind: ServiceAccount, name: mcgc-leader, namespace: mcgc-system}
