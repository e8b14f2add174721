# Its Job fails if there is garbage, a hold or an error. The log has the report.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: mcgc-leader-audit
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader-audit}
spec:
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      # A Pod that never starts would otherwise block every later audit.
      activeDeadlineSeconds: 900
      template:
        metadata:
          labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader-audit}
        spec:
          serviceAccountName: mcgc-leader-audit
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
                - --role=leader
                - --once
                - --dry-run
                - --exit-code
              resources:
                requests: {cpu: 20m, memory: 96Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
