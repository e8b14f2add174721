# Antrea writes an export anew with each Pod that comes or goes, and so undoes a drain. With this policy, an export
# that is drained by order stays drained. It changes only what Antrea and the members write, and never refuses a write.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: mcgc-leader-keep-drained
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader, mcgc/admission: keep-drained}
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules:
      - apiGroups: [multicluster.crd.antrea.io]
        apiVersions: [v1alpha1]
        resources: [resourceexports]
        operations: [UPDATE]
  matchConditions:
    - name: was-drained-by-order
      expression: >-
        has(oldObject.metadata.annotations) &&
        'mcgc/drained' in oldObject.metadata.annotations &&
        'mcgc/drained-by-order' in oldObject.metadata.annotations
    - name: written-from-antreas-namespace
      expression: request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':')
    - name: has-subsets
      expression: has(object.spec.endpoints) && has(object.spec.endpoints.subsets)
  mutations:
    # This is one patch, so that an export never gets the marks without the move, or the move without the marks.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          (has(object.metadata.annotations) ? [] : [JSONPatch{op: 'add', path: '/metadata/annotations', value: {}}]) +
          ['mcgc/drained', 'mcgc/drained-by-order'].map(mark, JSONPatch{
            op: 'add',
            path: '/metadata/annotations/' + jsonpatch.escapeKey(mark),
            value: oldObject.metadata.annotations[mark]
          }) +
          object.spec.endpoints.subsets.transformList(i, subset, has(subset.addresses), JSONPatch{
            op: 'move',
            from: '/spec/endpoints/subsets/' + string(i) + '/addresses',
            path: '/spec/endpoints/subsets/' + string(i) + '/notReadyAddresses'
          })
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: mcgc-leader-keep-drained
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader, mcgc/admission: keep-drained}
spec:
  policyName: mcgc-leader-keep-drained
