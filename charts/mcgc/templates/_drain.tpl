{{/* The newest version in which the leader serves MutatingAdmissionPolicy. It is empty if the release installs none. */}}
{{- define "mcgc.admissionAPI" -}}
{{- $isWanted := ne (toString .Values.admissionPolicy) "false" }}
{{- $newest := "" }}
{{- range list "v1alpha1" "v1beta1" "v1" }}
  {{- $api := print "admissionregistration.k8s.io/" . }}
  {{- if $.Capabilities.APIVersions.Has (print $api "/MutatingAdmissionPolicy") }}
    {{- $newest = $api }}
  {{- end }}
{{- end }}
{{- if and $isWanted (eq .Values.role "leader") (not .Values.dryRun) }}{{ $newest }}{{ end }}
{{- end }}

{{/* drainAfter as text. A 0 comes as a number, which `with` would take for no value. */}}
{{- define "mcgc.drainAfter" -}}
{{- if not (kindIs "invalid" .Values.drainAfter) }}{{ .Values.drainAfter }}{{ end }}
{{- end }}

{{/* The seconds in a duration such as 1h30m. */}}
{{- define "mcgc.seconds" -}}
{{- $start := toDate "2006-01-02" "2000-01-01" }}
{{- sub (dateModify . $start | unixEpoch) (unixEpoch $start) }}
{{- end }}
