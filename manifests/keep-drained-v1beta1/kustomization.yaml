# manifests/keep-drained, for a leader that serves MutatingAdmissionPolicy as v1beta1.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../keep-drained]
patches:
  - target: {labelSelector: mcgc/admission=keep-drained}
    patch: |
      - {op: replace, path: /apiVersion, value: admissionregistration.k8s.io/v1beta1}
