{{- $component := list . .Values.role }}
{{- $ports := include "mcgc.ports" . | fromYaml -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "mcgc.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "mcgc.labels" $component | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if or .Values.hostNetwork .Values.backupVolume }}
  # A new Pod may be unable to start while the old one has the ports or the volume.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- end }}
  selector:
    matchLabels: {{- include "mcgc.selector" $component | nindent 6 }}
  template:
    metadata: {{- include "mcgc.podMetadata" $component | nindent 6 }}
    spec:
      serviceAccountName: {{ include "mcgc.name" . }}
      {{- include "mcgc.placement" . | indent 6 }}
      {{- with .Values.topologySpreadConstraints }}
      {{- /* A constraint without a selector would count no Pod. */}}
      {{- $ownPods := dict "labelSelector" (dict "matchLabels" (include "mcgc.selector" $component | fromYaml)) }}
      topologySpreadConstraints:
        {{- range . }}
        - {{ hasKey . "labelSelector" | ternary . (merge (deepCopy .) $ownPods) | toYaml | indent 10 | trim }}
        {{- end }}
      {{- end }}
      {{- include "mcgc.podSecurityContext" (list . .Values.backupVolume) | indent 6 }}
      containers:
        - {{ include "mcgc.container" . | indent 10 | trim }}
          args:
            - --role={{ .Values.role }}
            - {{ if .Values.dryRun }}--dry-run{{ else }}--leader-elect{{ end }}
            {{- if .Values.repair }}
            - --repair
            {{- end }}
            {{- with include "mcgc.drainAfter" . }}
            - --drain-after={{ . }}
            {{- end }}
            {{- if .Values.backupVolume }}
            - --backup-dir=/backup
            {{- end }}
            {{- if ne (int $ports.metrics) 8080 }}
            - --metrics-bind-address=:{{ $ports.metrics }}
            {{- end }}
            {{- if ne (int $ports.health) 8081 }}
            - --health-probe-bind-address=:{{ $ports.health }}
            {{- end }}
            {{- include "mcgc.judgingArgs" . | indent 12 }}
          ports:
            {{- range list "metrics" "health" }}
            - name: {{ . }}
              containerPort: {{ get $ports . }}
              {{- if $.Values.hostNetwork }}
              hostPort: {{ get $ports . }}
              {{- end }}
            {{- end }}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
      {{- with .Values.backupVolume }}
          volumeMounts:
            - {name: backup, mountPath: /backup}
      volumes:
        - name: backup
          {{- toYaml . | nindent 10 }}
      {{- end }}
