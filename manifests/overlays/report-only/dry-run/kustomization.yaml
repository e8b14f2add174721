# The controller logs and counts what it would delete, and writes nothing.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --dry-run}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --leader-elect=false}
