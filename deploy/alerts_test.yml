# For "promtool test rules". The graph "well" must set off nothing.
rule_files: [../helm/files/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'dewpoint_snapshot_age_seconds{graph="ill"}', values: 0+60x40}
      - {series: 'dewpoint_lag_events{graph="ill"}', values: 0+5000x40}
      - {series: 'dewpoint_stuck{graph="ill"}', values: 0x24 1 0x15}
      - {series: 'dewpoint_rejections_total{graph="ill",kind="edge"}', values: 0x24 3x15}
      - {series: 'dewpoint_snapshot_age_seconds{graph="well"}', values: 0+60x40}
      - {series: 'dewpoint_lag_events{graph="well"}', values: 0x40}
      - {series: 'dewpoint_stuck{graph="well"}', values: 0x40}
      - {series: 'dewpoint_rejections_total{graph="well",kind="edge"}', values: 7x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: DewpointSnapshotStale
        exp_alerts:
          - exp_labels: {graph: ill, severity: warning}
            exp_annotations: {summary: "Events of ill are waiting, and its snapshot is more than 10 minutes old."}
      - eval_time: 30m
        alertname: DewpointEpochStuck
        exp_alerts:
          - exp_labels: {graph: ill, severity: critical}
            exp_annotations: {summary: "The service ill has work, and makes no progress."}
      - eval_time: 30m
        alertname: DewpointLagGrowing
        exp_alerts:
          - exp_labels: {graph: ill, severity: warning}
            exp_annotations: {summary: Events of ill come faster than it takes them in.}
      - eval_time: 30m
        alertname: DewpointEventsRejected
        exp_alerts:
          - exp_labels: {graph: ill, kind: edge, severity: warning}
            exp_annotations: {summary: The service ill is rejecting events of the kind edge.}
