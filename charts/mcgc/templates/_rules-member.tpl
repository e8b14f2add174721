{{/* The rights of manifests/member, less the writes in a dry run. */}}
{{- define "mcgc.rules.member" -}}
{{- $writes := not .Values.dryRun }}
{{- $collect := $writes | ternary "[get, list, watch, delete]" "[get, list, watch]" -}}
cluster:
  - apiGroups: [""]
    resources: [services, endpoints]
    verbs: {{ $collect }}
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports]
    verbs: {{ $collect }}
  - apiGroups: [crd.antrea.io]
    resources: [clusternetworkpolicies]
    verbs: {{ $collect }}
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [labelidentities]
    verbs: {{ $collect }}
  - apiGroups: [crd.antrea.io]
    resources: [tiers]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods, namespaces]
    verbs: [list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceexports]
    verbs: [list, watch]
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [clustersets]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [clusternetworkpolicies.crd.antrea.io]
    verbs: [get]
antrea:
  {{- include "mcgc.rules.secret" . | nindent 2 }}
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [clusterinfoimports, gateways]
    verbs: {{ $collect }}
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [clusterclaims]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [antrea-mc-controller-config]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [antrea-config]
    verbs: [list]
{{- if $writes }}
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
state: {{- include "mcgc.rules.controller" . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "mcgc.rules.member-repair" -}}
cluster:
  - apiGroups: [""]
    resources: [services, endpoints]
    verbs: [create, patch]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports]
    verbs: [create, patch]
  - apiGroups: [crd.antrea.io]
    resources: [clusternetworkpolicies]
    verbs: [create, patch]
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [labelidentities]
    verbs: [create]
antrea:
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [clusterinfoimports]
    verbs: [create, patch]
{{- end }}

{{- define "mcgc.rules.member-audit" -}}
cluster:
  - apiGroups: [""]
    resources: [services, endpoints, pods, namespaces]
    verbs: [list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports, serviceexports]
    verbs: [list]
  - apiGroups: [crd.antrea.io]
    resources: [clusternetworkpolicies, tiers]
    verbs: [list]
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [labelidentities, clustersets]
    verbs: [list]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [clusternetworkpolicies.crd.antrea.io]
    verbs: [get]
antrea:
  {{- include "mcgc.rules.secret" . | nindent 2 }}
  - apiGroups: [multicluster.crd.antrea.io]
    resources: [clusterinfoimports, gateways, clusterclaims]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [antrea-mc-controller-config, antrea-config]
    verbs: [list]
{{- end }}

{{- define "mcgc.rules.secret" -}}
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [{{ include "mcgc.leaderSecret" . | quote }}]
  verbs: [get]
{{- end }}
