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
