# Every machine reports the state of the whole site, so those rules take the worst report.
groups:
  - name: upthread
    rules:
      - alert: MachineDown
        expr: up{job="upthread"} == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} is down, or too busy to answer."}

      - alert: StoreDown
        expr: min by (store) (upthread_store_up) == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.store }} does not answer."}

      # 99.95% allows 0.05% of reads to fail. This rate spends a month's allowance in two days.
      - alert: ReadsFailing
        expr: >-
          sum(rate(upthread_request_seconds_count{kind="read", status="5xx"}[5m]))
          / sum(rate(upthread_request_seconds_count{kind="read"}[5m])) > 0.0005 * 15
        for: 5m
        labels: {severity: page}
        annotations: {summary: "Reads are failing."}

      - alert: WritesFailing
        expr: >-
          sum(rate(upthread_request_seconds_count{kind="write", status="5xx"}[5m]))
          / sum(rate(upthread_request_seconds_count{kind="write"}[5m])) > 0.02
        for: 5m
        labels: {severity: page}
        annotations: {summary: "Writes are failing."}

      # The time includes the wait for a worker, so this is also the sign of a full queue.
      - alert: SlowReads
        expr: >-
          histogram_quantile(0.9, sum by (instance, le) (rate(upthread_request_seconds_bucket{kind="read"}[5m]))) > 0.5
        for: 5m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} is slow, and may be turning requests away."}

      - alert: OutboxLagging
        expr: max by (consumer) (upthread_outbox_lag_seconds) > 60
        for: 1m
        labels: {severity: page}
        annotations: {summary: "Events for {{ $labels.consumer }} are over a minute behind."}

      - alert: WorkersSilent
        expr: min by (queue) (upthread_worker_silence_seconds) > 60
        for: 1m
        labels: {severity: page}
        annotations: {summary: "No worker is taking turns at the {{ $labels.queue }} queue."}

      - alert: TotalsLagging
        expr: max(upthread_waiting_deltas) > 50000
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "Scores are falling behind the votes."}

      - alert: EventsParked
        expr: max by (consumer) (upthread_outbox_parked_events) > 0
        labels: {severity: ticket}
        annotations: {summary: "Events for {{ $labels.consumer }} are parked."}

      - alert: ReplicaBypassed
        expr: min by (replica) (upthread_replica_in_step) == 0
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.replica }} is down or behind."}

      - alert: DiskNearlyFull
        expr: upthread_disk_free_bytes < 2^30
        for: 5m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} has under 1 GB left."}
