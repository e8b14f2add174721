# The rights in Antrea's namespace. manifests/pinned says why they are in a List.
apiVersion: v1
kind: Pinned
metadata:
  name: mcgc-member-repair
  namespace: mcgc-system
pinned:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: mcgc-member-repair
      namespace: kube-system
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
    rules:
      - apiGroups: [multicluster.crd.antrea.io]
        resources: [clusterinfoimports]
        verbs: [patch]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: mcgc-member-repair
      namespace: kube-system
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-member-repair}
    subjects:
      - {kind: ServiceAccount, name: mcgc-member, namespace: mcgc-system}
