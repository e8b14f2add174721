{{/*
The newest version in which the cluster serves a kind of admission policy. It is empty if the release installs none.
Takes a list: the root, the role that has the policy, and the kind.
*/}}
{{- define "mcgc.admissionAPI" -}}
{{- $root := first . }}
{{- $kind := last . }}
{{- $isWanted := ne (toString $root.Values.admissionPolicy) "false" }}
{{- $newest := "" }}
{{- range list "v1alpha1" "v1beta1" "v1" }}
  {{- $api := print "admissionregistration.k8s.io/" . }}
  {{- if $root.Capabilities.APIVersions.Has (print $api "/" $kind) }}
    {{- $newest = $api }}
  {{- end }}
{{- end }}
{{- if and $isWanted (eq $root.Values.role (index . 1)) (not $root.Values.dryRun) }}{{ $newest }}{{ end }}
{{- end }}
