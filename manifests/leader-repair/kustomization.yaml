# Lets the leader role set right the imports that are missing or outdated. Add it to
# `components` beside manifests/leader or manifests/leader/job.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [access]
patches:
  - target: {kind: Deployment|Job, labelSelector: app.kubernetes.io/component=leader}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --repair}
