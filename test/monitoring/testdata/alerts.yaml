# Input for `promtool test rules`. Most cases ask ALERTS, to say when an alert
# fires without repeating its text; text.yaml has the text.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: one healthy role with a standby raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="mcgc", role="leader", pod="a"}', values: 1x90}
      - {series: 'up{job="mcgc", role="leader", pod="standby"}', values: 1x90}
      - {series: 'mcgc_sweep_duration_seconds_count{role="leader", pod="a"}', values: 1+1x90}
      - {series: 'mcgc_last_good_sweep_timestamp_seconds{role="leader"}', values: 0+60x90}
      - {series: 'mcgc_leader_reachable{role="leader"}', values: 1x90}
      - {series: 'mcgc_sweep_errors{role="leader"}', values: 0x90}
      - {series: 'mcgc_hold{role="leader", hold="FleetSilent"}', values: 0x90}
      - {series: 'mcgc_member_silence_seconds{role="leader", member="east"}', values: 9x90}
      - {series: 'mcgc_missing_exports{role="leader"}', values: 0x90}
      - {series: 'mcgc_objects{role="leader", rule="member", outcome="stuck"}', values: 0x90}
      - {series: 'mcgc_deletions_total{role="leader", rule="member", reason="MemberSilent"}', values: _x10 1+1x80}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertstate="firing"})'
        eval_time: 30m
        exp_samples: []
      - {expr: *firing, eval_time: 90m, exp_samples: []}

  - name: a role that never answered, beside one that works
    interval: 1m
    input_series:
      - {series: 'up{job="mcgc", role="leader", pod="a"}', values: 1x30}
      - {series: 'mcgc_sweep_duration_seconds_count{role="leader", pod="a"}', values: 1+1x30}
      - {series: 'up{job="mcgc", role="member", pod="a"}', values: 0x30}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcNotRunning", alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - {expr: *firing, eval_time: 15m, exp_samples: [{labels: '{role="member"}', value: 1}]}

  - name: every replica is on standby
    interval: 1m
    input_series:
      - {series: 'up{job="mcgc", role="leader", pod="a"}', values: 1x30}
      - {series: 'up{job="mcgc", role="leader", pod="b"}', values: 1x30}
    promql_expr_test:
      - expr: 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcNotRunning", alertstate="firing"})'
        eval_time: 15m
        exp_samples: [{labels: '{role="leader"}', value: 1}]

  - name: a sweep hangs
    interval: 1m
    input_series:
      - {series: 'up{job="mcgc", role="leader", pod="a"}', values: 1x40}
      - {series: 'mcgc_sweep_duration_seconds_count{role="leader", pod="a"}', values: 1+1x10 11x30}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcNotRunning", alertstate="firing"})'
        eval_time: 20m
        exp_samples: []
      - {expr: *firing, eval_time: 26m, exp_samples: [{labels: '{role="leader"}', value: 1}]}

  - name: a role that was removed is forgotten after an hour
    interval: 1m
    input_series:
      - {series: 'up{job="mcgc", role="leader", pod="a"}', values: 1x90}
      - {series: 'mcgc_sweep_duration_seconds_count{role="leader", pod="a"}', values: 1+1x90}
      - {series: 'up{job="mcgc", role="member", pod="a"}', values: 1x10 stale}
      - {series: 'mcgc_sweep_duration_seconds_count{role="member", pod="a"}', values: 1+1x10 stale}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcNotRunning", alertstate="firing"})'
        eval_time: 30m
        exp_samples: [{labels: '{role="member"}', value: 1}]
      - {expr: *firing, eval_time: 75m, exp_samples: []}

  - name: the last Pod goes, and the alert never stops
    interval: 1m
    input_series:
      - {series: 'up{job="mcgc", role="member", pod="a"}', values: 1x10 stale}
      - {series: 'mcgc_sweep_duration_seconds_count{role="member", pod="a"}', values: 1+1x10 stale}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcNotRunning", alertstate="firing"})'
        eval_time: 30m
        exp_samples: [{labels: '{role="member"}', value: 1}]
      - {expr: *firing, eval_time: 71m, exp_samples: [{labels: '{}', value: 1}]}
      - {expr: *firing, eval_time: 3h, exp_samples: [{labels: '{}', value: 1}]}

  - name: nothing was ever scraped
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcNotRunning", alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - {expr: *firing, eval_time: 11m, exp_samples: [{labels: '{}', value: 1}]}

  - name: sweeps fail, and then recover
    interval: 1m
    input_series:
      - {series: 'mcgc_sweep_duration_seconds_count{role="member", pod="a"}', values: 1+2x40}
      - {series: 'mcgc_last_good_sweep_timestamp_seconds{role="member"}', values: 0+60x10 600x19 1860+60x9}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcSweepsFailing", alertstate="firing"})'
        eval_time: 24m
        exp_samples: []
      - {expr: *firing, eval_time: 27m, exp_samples: [{labels: '{role="member"}', value: 1}]}
      - {expr: *firing, eval_time: 32m, exp_samples: []}

  - name: no sweep has ever succeeded
    interval: 1m
    input_series:
      - {series: 'mcgc_sweep_duration_seconds_count{role="member", pod="a"}', values: 1+2x30}
      - {series: 'mcgc_last_good_sweep_timestamp_seconds{role="member"}', values: 0x30}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcSweepsFailing", alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - {expr: *firing, eval_time: 17m, exp_samples: [{labels: '{role="member"}', value: 1}]}

  - name: a controller that hangs is not failing
    interval: 1m
    input_series:
      - {series: 'mcgc_sweep_duration_seconds_count{role="member", pod="a"}', values: 5x30}
      - {series: 'mcgc_last_good_sweep_timestamp_seconds{role="member"}', values: 0x30}
    promql_expr_test:
      - expr: 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcSweepsFailing", alertstate="firing"})'
        eval_time: 30m
        exp_samples: []

  - name: the leader goes, and comes back
    interval: 1m
    input_series:
      - {series: 'mcgc_leader_reachable{role="member"}', values: 1 0x9 1x5}
      - {series: 'mcgc_sweep_errors{role="member"}', values: 0 1x9 0x5}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcLeaderUnreachable", alertstate="firing"})'
        eval_time: 5m
        exp_samples: []
      - {expr: *firing, eval_time: 7m, exp_samples: [{labels: '{role="member"}', value: 1}]}
      - {expr: *firing, eval_time: 12m, exp_samples: []}

  - name: a cluster without a ClusterSet has no leader to miss
    interval: 1m
    input_series:
      - {series: 'mcgc_leader_reachable{role="member"}', values: 0x20}
      - {series: 'mcgc_sweep_errors{role="member"}', values: 0x20}
    promql_expr_test:
      - expr: 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcLeaderUnreachable", alertstate="firing"})'
        eval_time: 20m
        exp_samples: []

  - name: a hold outlasts a change of replica, and lifts
    interval: 1m
    input_series:
      - {series: 'mcgc_hold{role="member", hold="EmptyLeader", pod="a"}', values: 1x2 stale}
      - {series: 'mcgc_hold{role="member", hold="EmptyLeader", pod="b"}', values: _x3 1x6 0x5}
      - {series: 'mcgc_hold{role="member", hold="MassDeletion", pod="b"}', values: _x3 0x12}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcHold", alertstate="firing"})'
        eval_time: 4m
        exp_samples: []
      - {expr: *firing, eval_time: 6m, exp_samples: [{labels: '{role="member", hold="EmptyLeader"}', value: 1}]}
      - {expr: *firing, eval_time: 11m, exp_samples: []}

  - name: silence is reported before an eviction, and for a protected member too
    interval: 1m
    input_series:
      - {series: 'mcgc_member_silence_seconds{role="leader", member="west"}', values: 5+60x5 stale}
      - {series: 'mcgc_member_eviction_seconds{role="leader", member="west"}', values: 295-60x4 0 stale}
      - {series: 'mcgc_member_silence_seconds{role="leader", member="kept"}', values: 5+60x10}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcMemberSilent", alertstate="firing"})'
        eval_time: 1m
        exp_samples: []
      - {expr: *firing, eval_time: 3m, exp_samples: [{labels: '{role="leader", member="kept"}', value: 1}, {labels: '{role="leader", member="west"}', value: 1}]}
      - {expr: *firing, eval_time: 7m, exp_samples: [{labels: '{role="leader", member="kept"}', value: 1}]}

  - name: exports are parked, and put back
    interval: 1m
    input_series:
      - {series: 'mcgc_parked_exports{role="leader", member="west"}', values: 2x10 stale}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcMemberParked", alertstate="firing"})'
        eval_time: 4m
        exp_samples: []
      - {expr: *firing, eval_time: 6m, exp_samples: [{labels: '{role="leader", member="west"}', value: 1}]}
      - {expr: *firing, eval_time: 12m, exp_samples: []}

  - name: exports are missing for a moment, and later for long
    interval: 1m
    input_series:
      - {series: 'mcgc_missing_exports{role="member"}', values: 1 1 0 3x15 0}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcExportsMissing", alertstate="firing"})'
        eval_time: 11m
        exp_samples: []
      - {expr: *firing, eval_time: 14m, exp_samples: [{labels: '{role="member"}', value: 1}]}
      - {expr: *firing, eval_time: 19m, exp_samples: []}

  - name: objects are stuck, and go
    interval: 1m
    input_series:
      - {series: 'mcgc_objects{role="member", rule="acnp", outcome="stuck"}', values: 2x15 0}
      - {series: 'mcgc_objects{role="member", rule="acnp", outcome="live"}', values: 7x16}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcObjectsStuck", alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - {expr: *firing, eval_time: 11m, exp_samples: [{labels: '{role="member", rule="acnp"}', value: 1}]}
      - {expr: *firing, eval_time: 16m, exp_samples: []}

  - name: the first wrong delete has no 0 before it, and the second has a 1
    interval: 1m
    input_series:
      - {series: 'mcgc_deletions_total{role="member", rule="acnp", reason="SourceReturned"}', values: _x10 1x89 2x80}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcWrongDelete", alertstate="firing"})'
        eval_time: 9m
        exp_samples: []
      - {expr: *firing, eval_time: 10m, exp_samples: [{labels: '{role="member", rule="acnp"}', value: 1}]}
      - {expr: *firing, eval_time: 69m, exp_samples: [{labels: '{role="member", rule="acnp"}', value: 1}]}
      - {expr: *firing, eval_time: 72m, exp_samples: []}
      - {expr: *firing, eval_time: 100m, exp_samples: [{labels: '{role="member", rule="acnp"}', value: 1}]}
      - {expr: *firing, eval_time: 165m, exp_samples: []}

  - name: a wrong delete outlasts its Pod
    interval: 1m
    input_series:
      - {series: 'mcgc_deletions_total{role="member", rule="acnp", reason="SourceReturned"}', values: _x10 1 stale}
    promql_expr_test:
      - expr: 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcWrongDelete", alertstate="firing"})'
        eval_time: 60m
        exp_samples: [{labels: '{role="member", rule="acnp"}', value: 1}]

  - name: missed scrapes do not repeat an old wrong delete
    interval: 1m
    input_series:
      - {series: 'mcgc_deletions_total{role="member", rule="acnp", reason="SourceReturned"}', values: 1x79 stale _x4 1x80}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcWrongDelete", alertstate="firing"})'
        eval_time: 86m
        exp_samples: []
      - {expr: *firing, eval_time: 142m, exp_samples: []}

  - name: a heartbeat stops, and a restart brings it back
    interval: 1m
    input_series:
      - {series: 'mcgc_heartbeat_stopped{role="member", pod="a"}', values: 0x4 1x4 0x5}
      - {series: 'mcgc_heartbeat_stopped{role="leader", pod="a"}', values: 0x15}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcHeartbeatStopped", alertstate="firing"})'
        eval_time: 5m
        exp_samples: []
      - {expr: *firing, eval_time: 6m, exp_samples: [{labels: '{role="member"}', value: 1}]}
      - {expr: *firing, eval_time: 11m, exp_samples: []}

  - name: drift is found, and repaired
    interval: 1m
    input_series:
      - {series: 'mcgc_drifted_objects{role="member", pod="a"}', values: 0 3x8 0x5}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcDrift", alertstate="firing"})'
        eval_time: 5m
        exp_samples: []
      - {expr: *firing, eval_time: 7m, exp_samples: [{labels: '{role="member"}', value: 1}]}
      - {expr: *firing, eval_time: 11m, exp_samples: []}

  - name: a member is drained, and heard again
    interval: 1m
    input_series:
      - {series: 'mcgc_drained_exports{role="leader", member="west"}', values: 2x10 stale}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcMemberDrained", alertstate="firing"})'
        eval_time: 4m
        exp_samples: []
      - {expr: *firing, eval_time: 6m, exp_samples: [{labels: '{role="leader", member="west"}', value: 1}]}
      - {expr: *firing, eval_time: 12m, exp_samples: []}

  - name: a problem outlasts a change of replica, and is mended
    interval: 1m
    input_series:
      - {series: 'mcgc_problems{role="leader", pod="a", reason="ExportConflict", severity="problem"}', values: 2x2 stale}
      - {series: 'mcgc_problems{role="leader", pod="b", reason="ExportConflict", severity="problem"}', values: _x3 2x6 stale}
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcProblem", alertstate="firing"})'
        eval_time: 4m
        exp_samples: []
      - {expr: *firing, eval_time: 6m, exp_samples: [{labels: '{role="leader", reason="ExportConflict"}', value: 1}]}
      - {expr: *firing, eval_time: 12m, exp_samples: []}

  - name: neither a warning nor a problem that has its own alert raises McgcProblem
    interval: 1m
    input_series:
      - {series: 'mcgc_problems{role="member", reason="NoGateway", severity="warning"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="LeaderUnreachable", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="LeaderUntrusted", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="TokenRefused", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="HeartbeatStopped", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="MemberSilent", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="Missing", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="Outdated", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="Stuck", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="NoClusterSet", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="EmptyLeader", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="LeaderRebuilt", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="LeaderBehind", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="MassDeletion", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="FleetSilent", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="member", reason="Contested", severity="problem"}', values: 1x10}
      # These only contain the name of such a reason.
      - {series: 'mcgc_problems{role="member", reason="TierMissing", severity="problem"}', values: 1x10}
      - {series: 'mcgc_problems{role="leader", reason="DrainStuck", severity="problem"}', values: 1x10}
    promql_expr_test:
      - expr: 'count without (alertname, alertstate, severity) (ALERTS{alertname="McgcProblem", alertstate="firing"})'
        eval_time: 10m
        exp_samples:
          - {labels: '{role="member", reason="TierMissing"}', value: 1}
          - {labels: '{role="leader", reason="DrainStuck"}', value: 1}

  - name: maintenance silences what is expected of that member, and of no other
    interval: 1m
    input_series:
      - {series: 'up{job="mcgc", role="member", pod="a"}', values: 1x30}
      - {series: 'mcgc_sweep_duration_seconds_count{role="member", pod="a"}', values: 1+1x30}
      - {series: 'mcgc_member_maintenance{role="leader", member="west"}', values: 1x30}
      - {series: 'mcgc_member_silence_seconds{role="leader", member="west"}', values: 0+60x30}
      - {series: 'mcgc_drained_exports{role="leader", member="west"}', values: 3x30}
      - {series: 'mcgc_member_silence_seconds{role="leader", member="east"}', values: 0+60x30}
      - {series: 'mcgc_member_maintenance{role="member", member="west"}', values: 1x30}
      - {series: 'mcgc_heartbeat_stopped{role="member"}', values: 1x30}
      - {series: 'mcgc_leader_reachable{role="member"}', values: 0x30}
      - {series: 'mcgc_sweep_errors{role="member"}', values: 1x30}
      - {series: 'mcgc_last_good_sweep_timestamp_seconds{role="member"}', values: 0x30}
    promql_expr_test:
      - expr: 'count without (alertstate, severity) (ALERTS{alertstate="firing"})'
        eval_time: 25m
        exp_samples: [{labels: '{alertname="McgcMemberSilent", role="leader", member="east"}', value: 1}]
