apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../namespace, rbac.yaml, antrea-rbac.yaml]
components: [../../pinned, ../token]
