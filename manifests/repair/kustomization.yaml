# Lets the member role set its imported objects right. Add it to `components`
# beside manifests/member or manifests/member/job. Exports are written with the member's own token.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [access]
patches:
  - target: {kind: Deployment|Job, labelSelector: app.kubernetes.io/component=member}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --repair}
