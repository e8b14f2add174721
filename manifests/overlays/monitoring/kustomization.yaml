# Apply this once in each cluster, after either role or both.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
components: [../../monitoring]
