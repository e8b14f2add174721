{{/* drainAfter as text. A 0 comes as a number, which `with` would take for no value. */}}
{{- define "mcgc.drainAfter" -}}
{{- if not (kindIs "invalid" .Values.drainAfter) }}{{ .Values.drainAfter }}{{ end }}
{{- end }}

{{/* The seconds in a duration such as 1h30m. */}}
{{- define "mcgc.seconds" -}}
{{- $start := toDate "2006-01-02" "2000-01-01" }}
{{- sub (dateModify . $start | unixEpoch) (unixEpoch $start) }}
{{- end }}
