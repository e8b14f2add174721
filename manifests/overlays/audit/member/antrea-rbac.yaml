# Written by `make generate`, from the RBAC in manifests/*/access. Change that.
# The rights in Antrea's namespace. manifests/pinned says why they are in a List.
apiVersion: v1
kind: Pinned
metadata:
  name: mcgc-member-audit
  namespace: mcgc-system
pinned:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: mcgc-member-audit
      namespace: kube-system
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member-audit}
    rules:
      - apiGroups:
        - multicluster.crd.antrea.io
        resources:
        - clusterinfoimports
        verbs:
        - list
      - apiGroups:
        - multicluster.crd.antrea.io
        resources:
        - gateways
        verbs:
        - list
      - apiGroups:
        - multicluster.crd.antrea.io
        resources:
        - clusterclaims
        verbs:
        - list
      - apiGroups:
        - ""
        resourceNames:
        - antrea-mc-controller-config
        resources:
        - configmaps
        verbs:
        - list
      - apiGroups:
        - ""
        resourceNames:
        - antrea-config
        resources:
        - configmaps
        verbs:
        - list
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: mcgc-member-audit
      namespace: kube-system
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member-audit}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-member-audit}
    subjects:
      - {kind: ServiceAccount, name: mcgc-member-audit, namespace: mcgc-system}
