{{/* What the schema cannot see, or cannot say in words that name the fix. */}}
{{- define "mcgc.check" -}}
{{- if not .Values.role }}
  {{- fail "say which part this cluster plays: set role to leader or member" }}
{{- end }}
{{- if not .Values.image.repository }}
  {{- fail "set image.repository to where you pushed `make image`, such as registry.example.com/mcgc" }}
{{- else if regexMatch "@|:[^/]*$" .Values.image.repository }}
  {{- fail "image.repository has a tag or a digest; put that in image.tag or image.digest" }}
{{- end }}
{{- if eq (toString .Values.enabled) "false" }}
  {{- fail "enabled is false, which only a parent chart can act on; give its dependency `condition: mcgc.enabled`, or leave the value out" }}
{{- end }}
{{- range .Values.extraEnv }}
  {{- if eq .name "POD_NAMESPACE" }}
    {{- fail "extraEnv must not have POD_NAMESPACE; the chart sets it" }}
  {{- end }}
{{- end }}
{{- if and (eq .Values.role "leader") (eq .Release.Namespace (include "mcgc.antreaNamespace" .)) }}
  {{- fail (printf "%s is Antrea's leader namespace, and its webhook refuses evictions by a ServiceAccount in there; install into another, as with -n mcgc-system --create-namespace" .Release.Namespace) }}
{{- end }}
{{- include "mcgc.checkRole" . }}
{{- include "mcgc.checkDurations" . }}
{{- include "mcgc.checkExtraArgs" . }}
{{- include "mcgc.checkNetwork" . }}
{{- end }}

{{- define "mcgc.checkRole" -}}
{{- range eq .Values.role "leader" | ternary (list "leaderSecret") (list "staleAfter" "drainAfter" "keepMembers") }}
  {{- if or (get $.Values .) (eq (toString (get $.Values .)) "0") }}
    {{- fail (printf "%s means nothing to role=%s; leave it out, or check the role" . $.Values.role) }}
  {{- end }}
{{- end }}
{{- end }}

{{/* mcgc would refuse these too, but only in the log of a Pod that keeps restarting. */}}
{{- define "mcgc.checkDurations" -}}
{{- $seconds := dict "staleAfter" 86400 }}
{{- range $name, $text := dict "staleAfter" .Values.staleAfter "drainAfter" (include "mcgc.drainAfter" .) }}
  {{- if $text }}
    {{- if not (regexMatch "^(0|([0-9]+(\\.[0-9]+)?[hms])+)$" $text) }}
      {{- fail (printf "%s=%s is no duration; write it in h, m and s, such as 90s, 5m or 48h" $name $text) }}
    {{- end }}
    {{- $_ := set $seconds $name (include "mcgc.seconds" $text | atoi) }}
  {{- end }}
{{- end }}
{{- if not $seconds.staleAfter }}
  {{- fail "staleAfter must be above zero, such as 5m" }}
{{- end }}
{{- with $seconds.drainAfter }}
  {{- if or (lt . 30) (ge . $seconds.staleAfter) }}
    {{- fail (printf "drainAfter must be at least 30s, and less than staleAfter, which is %s; 0 turns draining off" ($.Values.staleAfter | default "24h")) }}
  {{- end }}
{{- end }}
{{- end }}

{{/* RBAC, probes and the audit follow the values, so they would not follow these flags. */}}
{{- define "mcgc.checkExtraArgs" -}}
{{- $instead := dict
  "--role" "set role" "--namespace" "set antreaNamespace" "-n" "set antreaNamespace" "--state-namespace" "install into that namespace"
  "--dry-run" "set dryRun" "--repair" "set repair" "--backup-dir" "set backupVolume" "--once" "set audit.enabled, or run mcgc --once yourself"
  "--stale-after" "set staleAfter" "--drain-after" "set drainAfter" "--keep-members" "set keepMembers" "--leader-elect" "leave it out: it is on, except in a dry run"
  "--metrics-bind-address" "set ports.metrics" "--health-probe-bind-address" "set ports.health" }}
{{- range .Values.extraArgs }}
  {{- $flag := regexFind "^[^= ]*" . }}
  {{- with get $instead $flag }}
    {{- fail (printf "extraArgs must not have %s; %s" $flag .) }}
  {{- end }}
  {{- if regexMatch "^-[^=]* " . }}
    {{- fail (printf "extraArgs has %q as one argument; write it as %s=VALUE" . $flag) }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "mcgc.checkNetwork" -}}
{{- $ports := include "mcgc.ports" . | fromYaml }}
{{- if eq $ports.metrics $ports.health }}
  {{- fail "ports.metrics and ports.health are the same; give each its own" }}
{{- end }}
{{- range $name, $port := $ports }}
  {{- if lt (int $port) 1024 }}
    {{- fail (printf "ports.%s must be 1024 or more, since mcgc does not run as root" $name) }}
  {{- else if and $.Values.hostNetwork (has (int $port) (list 8080 9443)) }}
    {{- fail (printf "Antrea's controller has port %v on the host; set ports.%s to another, or to 0" $port $name) }}
  {{- end }}
{{- end }}
{{- if .Values.hostNetwork }}
  {{- /* The Deployment would be accepted, and get no Pod. manifests/namespace sets this label. */}}
  {{- $label := "pod-security.kubernetes.io/enforce" }}
  {{- $level := lookup "v1" "Namespace" "" .Release.Namespace | dig "metadata" "labels" $label "privileged" }}
  {{- if ne $level "privileged" }}
    {{- fail (printf "namespace %s admits only %s Pods, which rules out hostNetwork. This lifts that: kubectl label --overwrite namespace %s %s=privileged" .Release.Namespace $level .Release.Namespace $label) }}
  {{- end }}
{{- end }}
{{- end }}
