{{/* The release mcgc gets the names that manifests/ has. */}}
{{- define "mcgc.name" -}}
{{- if .Values.fullnameOverride }}
  {{- .Values.fullnameOverride }}
{{- else if has .Values.role (splitList "-" .Release.Name) }}
  {{- .Release.Name }}
{{- else }}
  {{- .Release.Name }}-{{ .Values.role }}
{{- end }}
{{- end }}

{{/* A CronJob's name has at most 52 characters. */}}
{{- define "mcgc.cronJobName" -}}
{{- $name := print (include "mcgc.name" .) "-audit" }}
{{- if le (len $name) 52 }}{{ $name }}{{ else }}{{ include "mcgc.fittedName" (list . "audit" 52) }}{{ end }}
{{- end }}

{{/* A Service's name has at most 63 characters, begins with a letter, and has no dot. */}}
{{- define "mcgc.serviceName" -}}
{{- $name := print (include "mcgc.name" .) "-metrics" }}
{{- if regexMatch "^[a-z][-a-z0-9]{0,62}$" $name }}{{ $name }}{{ else }}{{ include "mcgc.fittedName" (list . "metrics" 63) }}{{ end }}
{{- end }}

{{/* Takes a list: the root, a suffix, and the most characters. A hash keeps the names of two releases apart. */}}
{{- define "mcgc.fittedName" -}}
{{- $name := include "mcgc.name" (first .) }}
{{- $end := printf "-%s-%s" (sha256sum $name | trunc 8) (index . 1) }}
{{- $start := regexMatch "^[a-z]" $name | ternary $name (print "mcgc-" $name) | replace "." "-" }}
{{- trunc (sub (last .) (len $end) | int) $start | trimAll "-" }}{{ $end }}
{{- end }}

{{- define "mcgc.antreaNamespace" -}}
{{- .Values.antreaNamespace | default (eq .Values.role "leader" | ternary "antrea-multicluster" "kube-system") }}
{{- end }}

{{/* Takes a list: the root, and a component. */}}
{{- define "mcgc.selector" -}}
app.kubernetes.io/name: mcgc
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes a list: the root, a component, and any further sets of labels. None of those can replace a selector's. */}}
{{- define "mcgc.labels" -}}
{{- $root := first . }}
{{- $labels := include "mcgc.selector" (slice . 0 2) | fromYaml }}
{{- $_ := set $labels "app.kubernetes.io/managed-by" $root.Release.Service }}
{{- range append (slice . 2) $root.Values.labels }}
{{- $labels = merge $labels (. | default dict) }}
{{- end }}
{{- toYaml $labels }}
{{- end }}

{{/*
Antrea's controller has 8080 and 9443 on the host. Each role gets a pair of its
own there, and so does the leader of each further ClusterSet.
*/}}
{{- define "mcgc.ports" -}}
{{- $first := 8080 }}
{{- if .Values.hostNetwork }}
  {{- $namespace := include "mcgc.antreaNamespace" . }}
  {{- if eq .Values.role "member" }}
    {{- $first = 18082 }}
  {{- else if eq $namespace "antrea-multicluster" }}
    {{- $first = 18080 }}
  {{- else }}
    {{- $first = mod (adler32sum $namespace | atoi) 947 | mul 2 | add 18100 }}
  {{- end }}
{{- end -}}
metrics: {{ .Values.ports.metrics | default $first | int }}
health: {{ .Values.ports.health | default (add1 $first) | int }}
{{- end }}
