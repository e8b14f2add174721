apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcgc-member-repair
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
rules:
  - apiGroups: [""]
    resources: [services, endpoints]
    verbs: [patch]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports]
    verbs: [patch]
  - apiGroups: [crd.antrea.io]
    resources: [clusternetworkpolicies]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mcgc-member-repair
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mcgc-member-repair}
subjects:
  - {kind: ServiceAccount, name: mcgc-member, namespace: mcgc-system}
