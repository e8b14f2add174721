{{/*
The rules of one grant in files/rbac.yaml, with this release's names in them. Takes a list: the root, and the grant.
`make generate` writes that file from manifests/.
*/}}
{{- define "mcgc.rules" -}}
{{- $root := first . }}
{{- $role := $root.Values.role | default "member" }}
{{- $rules := get ($root.Files.Get "files/rbac.yaml" | fromYaml) (last .) }}
{{- if and (eq $role "member") (ne (last .) "member-repair") }}
  {{- $secret := dict "apiGroups" (list "") "resources" (list "secrets") "verbs" (list "get") }}
  {{- $_ := set $secret "resourceNames" (list (include "mcgc.leaderSecret" $root)) }}
  {{- $_ = set $rules "antrea" (prepend $rules.antrea $secret) }}
{{- end }}
{{- toYaml $rules }}
{{- end }}
