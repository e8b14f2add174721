# Keeps a member in maintenance drained while its Pods are replaced. It is for a leader that serves
# MutatingAdmissionPolicy as v1. For one that serves it as v1beta1, take manifests/keep-drained-v1beta1.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [policy.yaml]
configurations: [references.yaml]
