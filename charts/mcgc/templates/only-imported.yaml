{{- $api := include "mcgc.admissionAPI" (list . "member" "ValidatingAdmissionPolicy") }}
{{- /* The first alpha of that API has no variables. */}}
{{- if and $api (not (hasSuffix "alpha1" $api)) }}
{{- $name := print (include "mcgc.name" .) "-only-imported" }}
{{- $labels := include "mcgc.labels" (list . "member") }}
{{- $policy := .Files.Get "files/only-imported.yaml" | splitList "\n---\n" | first | fromYaml }}
{{- $isMcgc := printf "request.userInfo.username == 'system:serviceaccount:%s:%s'" .Release.Namespace (include "mcgc.name" .) }}
{{- $_ := set (first $policy.spec.matchConditions) "expression" $isMcgc -}}
apiVersion: {{ $api }}
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec: {{- toYaml $policy.spec | nindent 2 }}
---
apiVersion: {{ $api }}
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
