# Lets the member role write no Service, Endpoints or policy that is not imported. It takes Kubernetes 1.30.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [policy.yaml]
configurations: [references.yaml]
