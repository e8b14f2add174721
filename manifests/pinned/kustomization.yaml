# `namespace:` moves every object that kustomize can see, but a Role for Antrea's
# namespace has to stay there. So it goes in a List, which kubectl opens. kustomize
# opens a List too, but only as it reads the file: hence the late `items`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configurations: [references.yaml]
patches:
  - target: {kind: List}
    patch: |
      - {op: move, from: /pinned, path: /items}
