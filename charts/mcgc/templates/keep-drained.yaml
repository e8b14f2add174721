{{- with include "mcgc.admissionAPI" (list . "leader" "MutatingAdmissionPolicy") }}
{{- $name := print (include "mcgc.name" $) "-keep-drained" }}
{{- $labels := include "mcgc.labels" (list $ "leader" (dict "mcgc/admission" "keep-drained")) }}
{{- $policy := $.Files.Get "files/keep-drained.yaml" | splitList "\n---\n" | first | fromYaml -}}
apiVersion: {{ . }}
kind: MutatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec: {{- toYaml $policy.spec | nindent 2 }}
---
apiVersion: {{ . }}
kind: MutatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  policyName: {{ $name }}
{{- end }}
