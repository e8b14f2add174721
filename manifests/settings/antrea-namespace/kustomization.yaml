# Names Antrea's namespace. It takes antreaNamespace from a ConfigMap mcgc-install
# that your kustomization generates; see docs/install.md. List it after manifests/repair
# or manifests/leader-repair.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../local]
patches:
  - target: {kind: Deployment|Job, labelSelector: app.kubernetes.io/name=mcgc}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --namespace=}
  - target: {kind: CronJob, labelSelector: app.kubernetes.io/name=mcgc}
    patch: |
      - {op: add, path: /spec/jobTemplate/spec/template/spec/containers/0/args/-, value: --namespace=}
replacements:
  - source: {kind: ConfigMap, name: mcgc-install, fieldPath: data.antreaNamespace}
    targets:
      - select: {kind: List}
        fieldPaths: [items.*.metadata.namespace]
      - select: {kind: Deployment, labelSelector: app.kubernetes.io/name=mcgc}
        fieldPaths: ["spec.template.spec.containers.0.args.[=--namespace]"]
        options: {delimiter: "=", index: 1}
      - select: {kind: Job, labelSelector: app.kubernetes.io/name=mcgc}
        fieldPaths: ["spec.template.spec.containers.0.args.[=--namespace]"]
        options: {delimiter: "=", index: 1}
      - select: {kind: CronJob, labelSelector: app.kubernetes.io/name=mcgc}
        fieldPaths: ["spec.jobTemplate.spec.template.spec.containers.0.args.[=--namespace]"]
        options: {delimiter: "=", index: 1}
