# The one Secret that mcgc may read: the one that the ClusterSet names in
# spec.leaders[0].secret.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Role, namespace: kube-system}
    patch: |
      - op: add
        path: /rules/-
        value: {apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: [leader-token]}
