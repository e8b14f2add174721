# The controller logs and counts what it would delete, and writes nothing, not even a Lease.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/args/1, value: --leader-elect}
      - {op: replace, path: /spec/template/spec/containers/0/args/1, value: --dry-run}
