{{- include "mcgc.check" . }}
{{- $role := .Values.role | default "member" }}
{{- $name := include "mcgc.name" . }}
{{- $rules := include "mcgc.rules" (list . (.Values.dryRun | default false | ternary (print $role "-dry-run") $role)) }}
{{- include "mcgc.grant" (dict "root" . "component" $role "name" $name "account" $name "rules" $rules) }}

{{- if and .Values.repair (not .Values.dryRun) }}
{{- $rules := include "mcgc.rules" (list . (print $role "-repair")) }}
{{- include "mcgc.grant" (dict "root" . "component" $role "name" (print $name "-repair") "account" $name "rules" $rules) }}
{{- end }}

{{- if .Values.audit.enabled }}
{{- $rules := include "mcgc.rules" (list . (print $role "-audit")) }}
{{- $audit := print $name "-audit" }}
{{- include "mcgc.grant" (dict "root" . "component" (print $role "-audit") "name" $audit "account" $audit "rules" $rules) }}
{{- end }}
{{- if .Values.checkRole }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-check
  labels: {{- include "mcgc.labels" (list . "check") | nindent 4 }}
rules: {{- (.Files.Get "files/check.yaml" | fromYaml).rules | toYaml | nindent 2 }}
{{- end }}
