# Keeps the ConfigMap mcgc-install out of the cluster.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: mcgc-install
        annotations: {config.kubernetes.io/local-config: "true"}
