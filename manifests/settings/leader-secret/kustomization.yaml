# Names the Secret that a member may read. It takes leaderSecret from a ConfigMap
# mcgc-install that your kustomization generates; see docs/install.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../local]
replacements:
  - source: {kind: ConfigMap, name: mcgc-install, fieldPath: data.leaderSecret}
    targets:
      # manifests/member/token puts its rule first.
      - select: {kind: List, name: mcgc-member}
        fieldPaths: [items.0.rules.0.resourceNames.0]
      - select: {kind: List, name: mcgc-member-audit}
        fieldPaths: [items.0.rules.0.resourceNames.0]
