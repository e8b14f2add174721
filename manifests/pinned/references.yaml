# The RoleBinding follows its ServiceAccount to another namespace or name.
nameReference:
  - kind: ServiceAccount
    fieldSpecs:
      - {kind: List, path: items/subjects}
