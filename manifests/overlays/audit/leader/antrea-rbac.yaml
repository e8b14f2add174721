# Written by `make generate`, from the RBAC in manifests/*/access. Change that.
# The rights in Antrea's namespace. manifests/pinned says why they are in a List.
apiVersion: v1
kind: Pinned
metadata:
  name: mcgc-leader-audit
  namespace: mcgc-system
pinned:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: mcgc-leader-audit
      namespace: antrea-multicluster
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader-audit}
    rules:
      - apiGroups:
        - multicluster.crd.antrea.io
        resources:
        - memberclusterannounces
        verbs:
        - list
      - apiGroups:
        - multicluster.crd.antrea.io
        resources:
        - resourceexports
        verbs:
        - list
      - apiGroups:
        - multicluster.crd.antrea.io
        resources:
        - resourceimports
        verbs:
        - list
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: mcgc-leader-audit
      namespace: antrea-multicluster
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader-audit}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-leader-audit}
    subjects:
      - {kind: ServiceAccount, name: mcgc-leader-audit, namespace: mcgc-system}
