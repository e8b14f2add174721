# Written by `make generate`, from the RBAC in manifests/*/access. Change that.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mcgc-leader-audit
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader-audit}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mcgc-leader-audit
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader-audit}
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
  name: mcgc-leader-audit
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader-audit}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mcgc-leader-audit}
subjects:
  - {kind: ServiceAccount, name: mcgc-leader-audit, namespace: mcgc-system}
