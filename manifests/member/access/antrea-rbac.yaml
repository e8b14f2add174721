# The rights in Antrea's namespace. manifests/pinned says why they are in a List.
apiVersion: v1
kind: Pinned
metadata:
  name: mcgc-member
  namespace: mcgc-system
pinned:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: mcgc-member
      namespace: kube-system
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
    rules:
      - apiGroups: [multicluster.crd.antrea.io]
        resources: [clusterinfoimports]
        verbs: [get, list, watch, delete, create]
      - apiGroups: [multicluster.crd.antrea.io]
        resources: [gateways]
        verbs: [get, list, watch, delete]
      - apiGroups: [multicluster.crd.antrea.io]
        resources: [clusterclaims]
        verbs: [list, watch]
      # Antrea's settings, which decide what it exports.
      - apiGroups: [""]
        resources: [configmaps]
        resourceNames: [antrea-mc-controller-config]
        verbs: [list, watch]
      # The settings of Antrea's agent and controller, for the checks.
      - apiGroups: [""]
        resources: [configmaps]
        resourceNames: [antrea-config]
        verbs: [list]
      - apiGroups: [""]
        resources: [events]
        verbs: [create]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: mcgc-member
      namespace: kube-system
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-member}
    subjects:
      - {kind: ServiceAccount, name: mcgc-member, namespace: mcgc-system}
