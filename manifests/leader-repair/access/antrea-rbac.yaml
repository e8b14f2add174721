# The rights in Antrea's namespace. manifests/pinned says why they are in a List.
apiVersion: v1
kind: Pinned
metadata:
  name: mcgc-leader-repair
  namespace: mcgc-system
pinned:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: mcgc-leader-repair
      namespace: antrea-multicluster
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader}
    rules:
      - apiGroups: [multicluster.crd.antrea.io]
        resources: [resourceimports]
        verbs: [patch]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: mcgc-leader-repair
      namespace: antrea-multicluster
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-leader-repair}
    subjects:
      - {kind: ServiceAccount, name: mcgc-leader, namespace: mcgc-system}
