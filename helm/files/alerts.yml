# Every instance reports the figures of the whole service, so they are combined by max or min, never summed.
groups:
  - name: dewpoint
    rules:
      - alert: DewpointDown
        # No instance answers, or none is left to ask. The chart puts its own job and namespace in the selector.
        expr: max by (job, namespace) (up{job="dewpoint"}) == 0 or absent(up{job="dewpoint"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No instance of the service {{ $labels.job }} answers.
      - alert: DewpointSnapshotStale
        # An idle service publishes nothing, so age counts only while events wait.
        expr: min by (graph) (dewpoint_snapshot_age_seconds) > 600 and max by (graph) (dewpoint_lag_events) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Events of {{ $labels.graph }} are waiting, and its snapshot is more than 10 minutes old.
      - alert: DewpointEpochStuck
        # Over a window, as a liveness probe restarts a stuck instance before long.
        expr: max by (graph) (max_over_time(dewpoint_stuck[10m])) > 0
        labels: {severity: critical}
        annotations:
          summary: The service {{ $labels.graph }} has work, and makes no progress.
      - alert: DewpointLagGrowing
        expr: max by (graph) (dewpoint_lag_events) > 10000 and max by (graph) (deriv(dewpoint_lag_events[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Events of {{ $labels.graph }} come faster than it takes them in.
      - alert: DewpointEventsRejected
        expr: max by (graph, kind) (increase(dewpoint_rejections_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: The service {{ $labels.graph }} is rejecting events of the kind {{ $labels.kind }}.
