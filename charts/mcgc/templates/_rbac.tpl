{{/*
A ServiceAccount, or more rights for one. Takes a dict: root, component, name,
account, and rules in YAML under any of cluster, antrea and state.
*/}}
{{- define "mcgc.grant" -}}
{{- $own := .root.Release.Namespace }}
{{- $labels := include "mcgc.labels" (list .root .component) }}
{{- $rules := .rules | fromYaml }}
{{- /* A member may be installed in Antrea's namespace, where two Roles cannot share a name. */}}
{{- $byNamespace := dict "" $rules.cluster (include "mcgc.antreaNamespace" .root) $rules.antrea }}
{{- $_ := set $byNamespace $own (concat (get $byNamespace $own | default list) ($rules.state | default list)) }}
{{- if eq .name .account }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .account }}
  namespace: {{ quote $own }}
  labels: {{- $labels | nindent 4 }}
  {{- with (.root.Values.serviceAccount).annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- range $namespace, $granted := $byNamespace }}
{{- if $granted }}
{{- $kind := empty $namespace | ternary "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $.name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- $labels | nindent 4 }}
rules: {{- toYaml $granted | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $.name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $.name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $.account }}, namespace: {{ quote $own }}}
{{- end }}
{{- end }}
{{- end }}
