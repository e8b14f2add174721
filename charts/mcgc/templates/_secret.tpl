{{/* The name of the Secret with which a member reaches its leader. */}}
{{- define "mcgc.leaderSecret" -}}
{{- .Values.leaderSecret | default "" }}
{{- if not .Values.leaderSecret }}{{ include "mcgc.clusterSetSecret" . }}{{ end }}
{{- end }}

{{- define "mcgc.clusterSetSecret" -}}
{{- $namespace := include "mcgc.antreaNamespace" . }}
{{- $secrets := dict }}
{{- /* A lookup of a kind that is not served is an error. */}}
{{- range list "multicluster.crd.antrea.io/v1alpha2" "multicluster.crd.antrea.io/v1alpha1" }}
  {{- if and (not $secrets) ($.Capabilities.APIVersions.Has (print . "/ClusterSet")) }}
    {{- range $set := (lookup . "ClusterSet" "" "").items }}
      {{- /* A leader's own ClusterSet names no Secret. */}}
      {{- with dig "spec" "leaders" list $set | first | default dict | dig "secret" "" }}
        {{- $_ := set $secrets $set.metadata.namespace . }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if hasKey $secrets $namespace }}
  {{- get $secrets $namespace }}
{{- else if $secrets }}
  {{- fail (printf "this member's ClusterSet is not in %s; set antreaNamespace to %s" $namespace (keys $secrets | sortAlpha | join " or ")) }}
{{- else }}
  {{- fail (printf "set leaderSecret: the chart sees no member's ClusterSet to take it from, and never does under helm template or Argo CD. This prints the name: kubectl -n %s get clustersets.multicluster.crd.antrea.io -o jsonpath='{.items[0].spec.leaders[0].secret}'" $namespace) }}
{{- end }}
{{- end }}
