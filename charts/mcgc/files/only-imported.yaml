# RBAC cannot tell an imported Service or policy from another, or mcgc's ConfigMaps from their neighbours. This can.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mcgc-member-only-imported
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: ["*"]
        resources: [services, endpoints, configmaps]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [crd.antrea.io]
        apiVersions: ["*"]
        resources: [clusternetworkpolicies]
        operations: [CREATE, UPDATE, DELETE]
  # Your kustomization may give the ServiceAccount another namespace, and its name a prefix or a suffix.
  matchConditions:
    - name: is-mcgc
      expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:.*mcgc-member')
  variables:
    - name: name
      expression: "request.operation == 'DELETE' ? oldObject.metadata.name : object.metadata.name"
    - name: prefix
      expression: "request.resource.resource == 'configmaps' ? 'mcgc-' : 'antrea-mc-'"
  validations:
    - expression: variables.name.startsWith(variables.prefix)
      messageExpression: "'mcgc may write one only if its name begins with ' + variables.prefix"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mcgc-member-only-imported
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
spec:
  policyName: mcgc-member-only-imported
  validationActions: [Deny]
