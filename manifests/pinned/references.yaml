# The RoleBinding follows its ServiceAccount to another namespace or name.
# kustomize looks an object up here by the kind that it had in its file.
nameReference:
  - kind: ServiceAccount
    fieldSpecs:
      - {kind: Pinned, path: items/subjects}
