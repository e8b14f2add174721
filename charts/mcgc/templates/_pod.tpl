{{/* Takes a list: the root, and a component. */}}
{{- define "mcgc.podMetadata" -}}
{{- $values := (first .).Values -}}
labels: {{- include "mcgc.labels" (append . $values.podLabels) | nindent 2 }}
{{- with $values.podAnnotations }}
annotations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* Where a Pod runs, and how it gets there. */}}
{{- define "mcgc.placement" -}}
{{- range $field, $value := pick .Values "nodeSelector" "tolerations" "affinity" "priorityClassName" "imagePullSecrets" "hostNetwork" }}
{{- if $value }}
{{ dict $field $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/* What the controller's container and the audit's have in common. */}}
{{- define "mcgc.container" -}}
{{- $image := .Values.image -}}
name: mcgc
{{- if $image.digest }}
image: {{ printf "%s@%s" $image.repository $image.digest | quote }}
{{- else }}
image: {{ printf "%s:%s" $image.repository ($image.tag | default .Chart.AppVersion) | quote }}
{{- end }}
{{- with $image.pullPolicy }}
imagePullPolicy: {{ . }}
{{- end }}
command: [/mcgc, --state-namespace=$(POD_NAMESPACE)]
env:
  - name: POD_NAMESPACE
    valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
{{- with .Values.resources }}
resources: {{- toYaml . | nindent 2 }}
{{- end }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* The flags that decide what is stale, so that the audit judges as the controller does. */}}
{{- define "mcgc.judgingArgs" -}}
{{- with .Values.antreaNamespace }}
- --namespace={{ . }}
{{- end }}
{{- with .Values.staleAfter }}
- --stale-after={{ . }}
{{- end }}
{{- with .Values.keepMembers }}
- {{ print "--keep-members=" (join "," .) | quote }}
{{- end }}
{{- range .Values.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end }}
