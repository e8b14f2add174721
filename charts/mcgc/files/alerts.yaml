# Each alert drops the Pod's labels, so that it carries on when another replica takes over.
# mcgc_member_maintenance silences what is to be expected of a member that an operator has drained.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: mcgc
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: monitoring}
spec:
  groups:
    - name: mcgc
      rules:
        # A cluster may run either role or both, so a role is expected if it had a
        # Pod in the last hour. Even an idle controller sweeps once a minute. With
        # no Pod at all, the alert goes on without a role when that hour is over.
        - alert: McgcNotRunning
          expr: |
            group by (role) (last_over_time(up{job="mcgc"}[1h]))
              unless on (role) changes(mcgc_sweep_duration_seconds_count[5m]) > 0
            or group(absent_over_time(up{job="mcgc"}[45m]))
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: No replica of mcgc is sweeping.
            description: Nothing is collected{{ with $labels.role }} by the {{ . }} role{{ end }}. Look at the Pods and the Leases in mcgc-system.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcnotrunning

        # The timestamp is 0 until a sweep succeeds, so `for` covers a slow start.
        - alert: McgcSweepsFailing
          expr: |
            time() - max by (role) (mcgc_last_good_sweep_timestamp_seconds) > 300
              and on (role) changes(mcgc_sweep_duration_seconds_count[5m]) > 0
              unless on (role) (mcgc_member_maintenance{role="member"} and on (role) mcgc_leader_reachable == 0)
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: Every sweep of mcgc has an error or a failed write.
            description: The {{ $labels.role }} role leaves some garbage in place. Its log names the cause and the fix.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcsweepsfailing

        # A cluster with no ClusterSet has no leader to reach, and no error either.
        - alert: McgcLeaderUnreachable
          expr: |
            max by (role) (mcgc_leader_reachable) == 0 and on (role) mcgc_sweep_errors > 0
              unless on (role) mcgc_member_maintenance{role="member"}
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: mcgc cannot read the leader.
            description: The {{ $labels.role }} role deletes nothing until it can. Run `mcgc status --role={{ $labels.role }}` for the cause.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcleaderunreachable

        - alert: McgcHold
          expr: max by (role, hold) (mcgc_hold) == 1
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: mcgc is holding back writes that look like an outage or a fight.
            description: The hold {{ $labels.hold }} stands. Run `mcgc status --role={{ $labels.role }}` for what is held and the command that goes on.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgchold

        # Early enough to come before an eviction at --stale-after=5m. A protected
        # member counts too: its endpoints get traffic for as long as it is silent.
        - alert: McgcMemberSilent
          expr: max by (role, member) (mcgc_member_silence_seconds) > 60 unless on (role, member) mcgc_member_maintenance
          for: 1m
          labels: {severity: warning}
          annotations:
            summary: A member has stopped sending heartbeats.
            description: Member {{ $labels.member }} has been silent for {{ $value | humanizeDuration }}. Run `mcgc status --role=leader` to see if and when it will be evicted.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcmembersilent

        # mcgc has waited a minute already. This still comes before an eviction at --stale-after=5m.
        - alert: McgcHeartbeatStopped
          expr: max by (role) (mcgc_heartbeat_stopped) == 1 unless on (role) mcgc_member_maintenance
          for: 1m
          labels: {severity: warning}
          annotations:
            summary: This member runs and reaches the leader, but is not heard there.
            description: The leader will evict it. Run `mcgc status --role=member` for the command that restarts its heartbeat.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcheartbeatstopped

        - alert: McgcMemberParked
          expr: max by (role, member) (mcgc_parked_exports) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: An evicted member's exports are parked.
            description: The exports of member {{ $labels.member }} are put back if it returns before they expire. If it is gone for good, run `mcgc evict {{ $labels.member }}`.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcmemberparked

        - alert: McgcExportsMissing
          expr: max by (role) (mcgc_missing_exports) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The leader lacks exports of this member.
            description: The leader has no exports for {{ $value }} of this member's ServiceExports. Run `mcgc status --role=member` for their names and the fix.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcexportsmissing

        - alert: McgcDrift
          expr: max by (role) (mcgc_drifted_objects) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: Imports, imported objects or exports are missing or outdated.
            description: '{{ $value }} objects are not as their sources say. Run `mcgc status --role={{ $labels.role }}` for their names and the fix.'
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcdrift

        - alert: McgcMemberDrained
          expr: max by (role, member) (mcgc_drained_exports) > 0 unless on (role, member) mcgc_member_maintenance
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: A silent member's traffic goes to the others.
            description: Member {{ $labels.member }} gets no traffic for {{ $value }} of its Services, until it is heard again.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcmemberdrained

        # An object is only reported as stuck after terminating for 5 minutes.
        - alert: McgcObjectsStuck
          expr: max by (role, rule) (mcgc_objects{outcome="stuck"}) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: Finalizers keep deleted objects from going.
            description: Objects of the rule {{ $labels.rule }} are stuck. Run `mcgc status --role={{ $labels.role }}` for their finalizers.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcobjectsstuck

        # The reasons that are left out have an alert above. In order: McgcLeaderUnreachable,
        # McgcHeartbeatStopped and McgcMemberSilent; McgcDrift and McgcObjectsStuck; McgcHold.
        - alert: McgcProblem
          expr: |
            max by (role, reason) (mcgc_problems{
              severity="problem",
              reason!~"LeaderUnreachable|LeaderUntrusted|TokenRefused|HeartbeatStopped|MemberSilent",
              reason!~"Missing|Outdated|Stuck",
              reason!~"NoClusterSet|EmptyLeader|LeaderRebuilt|LeaderBehind|MassDeletion|FleetSilent|UnmergedPolicy|PolicyWithoutExport|Contested"
            }) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: mcgc has found a problem in the ClusterSet.
            description: The {{ $labels.role }} role reports {{ $labels.reason }} ({{ $value }} in all). Run `mcgc check --all-contexts` for the cause and the remedy.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcproblem

        # The series is born at 1, which increase() cannot see, so a series that is
        # new in the last hour counts as well. The ranges outlast a Pod that goes,
        # and keep a few missed scrapes from making an old series look new.
        - alert: McgcWrongDelete
          expr: |
            group by (role, rule) (
              increase(mcgc_deletions_total{reason="SourceReturned"}[1h]) > 0
              or last_over_time(mcgc_deletions_total{reason="SourceReturned"}[1h])
                unless last_over_time(mcgc_deletions_total{reason="SourceReturned"}[15m] offset 1h)
            )
          labels: {severity: critical}
          annotations:
            summary: mcgc deleted an object just as its source came back.
            description: An object of the rule {{ $labels.rule }} may be missing. Search the log of the {{ $labels.role }} role for SourceReturned.
            runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcwrongdelete
