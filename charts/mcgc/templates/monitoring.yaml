{{- if .Values.monitoring.enabled }}
{{- $name := include "mcgc.name" . }}
{{- $component := list . "monitoring" }}
{{- /* Argo CD may rewrite app.kubernetes.io/instance, so the ServiceMonitor goes by a label of the chart's own. */}}
{{- $ownLabel := dict "mcgc/release" .Release.Name }}
{{- $selectable := include "mcgc.labels" (append $component .Values.monitoring.labels) -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "mcgc.serviceName" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "mcgc.labels" (append $component $ownLabel) | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "mcgc.selector" (list . .Values.role) | nindent 4 }}
  ports:
    - {name: metrics, port: {{ (include "mcgc.ports" . | fromYaml).metrics }}, targetPort: metrics}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- $selectable | nindent 4 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: mcgc
      app.kubernetes.io/component: monitoring
      {{- toYaml $ownLabel | nindent 6 }}
  endpoints:
    - port: metrics
      interval: 30s
      honorLabels: true
      relabelings:
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component], targetLabel: role}
{{- /* `make generate` copies files/ from manifests/monitoring. */}}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- $selectable | nindent 4 }}
spec: {{- (.Files.Get "files/alerts.yaml" | fromYaml).spec | toYaml | replace "mcgc-system" .Release.Namespace | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "mcgc.labels" (append $component (dict "grafana_dashboard" "1")) | nindent 4 }}
data:
  {{ $name }}.json: {{- .Files.Get "files/dashboard.json" | toYaml | nindent 4 }}
{{- end }}
{{- end }}
