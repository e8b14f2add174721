# The one Secret that mcgc may read: the one that the ClusterSet names in
# spec.leaders[0].secret.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: List, name: "mcgc-member(-audit)?"}
    patch: |
      - op: add
        path: /items/0/rules/0
        value: {apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: [leader-token]}
