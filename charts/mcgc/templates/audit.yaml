{{- if .Values.audit.enabled }}
{{- $component := list . (print .Values.role "-audit") -}}
# Its Job fails if there is garbage, a hold or an error. The log has the report.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "mcgc.cronJobName" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "mcgc.labels" $component | nindent 4 }}
spec:
  schedule: {{ quote .Values.audit.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 900
      template:
        metadata: {{- include "mcgc.podMetadata" $component | nindent 10 }}
        spec:
          serviceAccountName: {{ include "mcgc.name" . }}-audit
          restartPolicy: Never
          {{- include "mcgc.placement" . | indent 10 }}
          {{- include "mcgc.podSecurityContext" (list . dict) | indent 10 }}
          containers:
            - {{ include "mcgc.container" . | indent 14 | trim }}
              args:
                - --role={{ .Values.role }}
                - --once
                - --dry-run
                - --exit-code
                {{- include "mcgc.judgingArgs" . | indent 16 }}
{{- end }}
