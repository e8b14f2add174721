# Input for `promtool test rules`: the descriptions that do more than name a label.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="mcgc", role="member", pod="a"}', values: 0x15 stale}
      - {series: 'mcgc_member_silence_seconds{role="leader", member="west"}', values: 5+60x5}
      - {series: 'mcgc_problems{role="member", reason="TierMissing", severity="problem"}', values: 2x10}
    alert_rule_test:
      - alertname: McgcProblem
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, role: member, reason: TierMissing}
            exp_annotations:
              summary: mcgc has found a problem in the ClusterSet.
              description: The member role reports TierMissing (2 in all). Run `mcgc check --all-contexts` for the cause and the remedy.
              runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcproblem
      - alertname: McgcMemberSilent
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, role: leader, member: west}
            exp_annotations:
              summary: A member has stopped sending heartbeats.
              description: Member west has been silent for 3m 5s. Run `mcgc status --role=leader` to see if and when it will be evicted.
              runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcmembersilent
      - alertname: McgcNotRunning
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, role: member}
            exp_annotations:
              summary: No replica of mcgc is sweeping.
              description: Nothing is collected by the member role. Look at the Pods and the Leases in mcgc-system.
              runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcnotrunning
      - alertname: McgcNotRunning
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: No replica of mcgc is sweeping.
              description: Nothing is collected. Look at the Pods and the Leases in mcgc-system.
              runbook_url: https://github.com/multicluster-gc/mcgc/blob/main/docs/alerts.md#mcgcnotrunning
