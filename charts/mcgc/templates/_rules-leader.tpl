{{/* The rights of manifests/leader, less the writes in a dry run. */}}
{{- define "mcgc.rules.leader" -}}
{{- $writes := not .Values.dryRun -}}
antrea:
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [memberclusterannounces]
    verbs: [get, list, watch{{ if $writes }}, delete, patch{{ end }}]
  # Patch stays without drainAfter, to undo the drains of earlier settings.
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [resourceexports]
    verbs: [get, list, watch{{ if $writes }}, delete, create, patch{{ end }}]
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [resourceimports]
    verbs: [get, list, watch{{ if $writes }}, delete{{ end }}]
  {{- if $writes }}
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  {{- end }}
state:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch{{ if $writes }}, delete, create{{ end }}]
  {{- if $writes }}
  {{- include "mcgc.rules.controller" . | nindent 2 }}
  {{- end }}
{{- end }}

{{- define "mcgc.rules.leader-repair" -}}
antrea:
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [resourceimports]
    verbs: [create, patch]
{{- end }}

{{- define "mcgc.rules.leader-audit" -}}
antrea:
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [memberclusterannounces, resourceexports, resourceimports]
    verbs: [list]
state:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list]
{{- end }}
