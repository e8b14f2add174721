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
{{- /* Otherwise the Pod would get the Node's DNS, which knows no name of the cluster. */}}
{{- if .Values.hostNetwork }}
dnsPolicy: ClusterFirstWithHostNet
{{- end }}
{{- end }}

{{/* What the controller's container and the audit's have in common. */}}
{{- define "mcgc.container" -}}
{{- $image := .Values.image -}}
name: mcgc
image: {{ include "mcgc.image" . | quote }}
{{- with $image.pullPolicy }}
imagePullPolicy: {{ . }}
{{- end }}
command: [/mcgc, --state-namespace=$(POD_NAMESPACE)]
env:
  - name: POD_NAMESPACE
    valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
  {{- with .Values.extraEnv }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- with .Values.resources }}
resources: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with (include "mcgc.securityContexts" . | fromYaml).securityContext }}
securityContext: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "mcgc.image" -}}
{{- $image := .Values.image }}
{{- $tag := $image.tag }}
{{- /* A tag of digits alone comes as a number. */}}
{{- if or (kindIs "float64" $tag) (kindIs "int64" $tag) }}
  {{- $tag = int64 $tag | toString }}
{{- end }}
{{- $tag = $tag | default (index .Chart.Annotations "mcgc/image-tag") }}
{{- if $image.digest }}
  {{- printf "%s@%s" $image.repository $image.digest }}
{{- else }}
  {{- print $image.repository (hasPrefix "@" $tag | ternary "" ":") $tag }}
{{- end }}
{{- end }}

{{/* Both values, without the keys that are null. */}}
{{- define "mcgc.securityContexts" -}}
{{- $contexts := pick .Values "podSecurityContext" "securityContext" | deepCopy }}
{{- range $context := values $contexts }}
  {{- range $key, $value := $context }}
    {{- if kindIs "invalid" $value }}
      {{- $_ := unset $context $key }}
    {{- end }}
  {{- end }}
{{- end }}
{{- toYaml $contexts }}
{{- end }}

{{/* Takes a list: the root, and the Pod's backup volume, which may be empty. */}}
{{- define "mcgc.podSecurityContext" -}}
{{- $context := (include "mcgc.securityContexts" (first .) | fromYaml).podSecurityContext | default dict }}
{{- if and (not (last .)) (eq (int $context.fsGroup) 65532) }}
  {{- $context = omit $context "fsGroup" }}
{{- end }}
{{- with $context }}
securityContext: {{- toYaml . | nindent 2 }}
{{- end }}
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
