# `namespace:` moves every object that kustomize can see, but a Role for Antrea's
# namespace has to stay there. So it goes in a List, which kubectl opens. kustomize
# opens a List too, but only as it reads the file, and before v5 it drops one that
# has no `items`. So the files have another kind, and become Lists only here.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configurations: [references.yaml]
patches:
  - target: {kind: Pinned}
    patch: |
      - {op: move, from: /pinned, path: /items}
      - {op: replace, path: /kind, value: List}
