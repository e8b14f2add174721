# One sweep. A failed Job means that something failed or is held: read its log.
apiVersion: batch/v1
kind: Job
metadata:
  name: mcgc-member-once
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 86400
  template:
    metadata:
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member-once}
    spec:
      serviceAccountName: mcgc-member
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mcgc
          image: mcgc
          # Not in args, so that it outlasts an overlay that replaces them.
          command: [/mcgc, --state-namespace=$(POD_NAMESPACE)]
          env:
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
          args:
            - --role=member
            - --once
          resources:
            requests: {cpu: 20m, memory: 96Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
