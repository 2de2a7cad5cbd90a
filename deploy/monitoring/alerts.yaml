# Prometheus alert rules. docs/runbook.md says what to do for each.
groups:
  - name: facedown
    rules:
      - alert: FacedownNoWorkerReady
        expr: absent(facedown_ready == 1)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: No worker is ready, so nobody can play.
          runbook: docs/runbook.md#facedownnoworkerready
      - alert: FacedownRedisUnusable
        expr: max(facedown_fault{fault="redis"}) == 1
        for: 1m
        labels: {severity: page}
        annotations:
          summary: A worker cannot use a primary of Redis.
          runbook: docs/runbook.md#facedownredisunusable
      - alert: FacedownRedisFull
        expr: max(facedown_fault{fault="redis_full"}) == 1
        for: 1m
        labels: {severity: page}
        annotations:
          summary: Redis is full, and refuses moves.
          runbook: docs/runbook.md#facedownredisfull
      - alert: FacedownKeysLost
        expr: max(facedown_fault{fault="keys"}) == 1 or max(increase(facedown_keys_put_back_total[15m])) > 0
        labels: {severity: page}
        annotations:
          summary: Redis has lost the host's keys.
          runbook: docs/runbook.md#facedownkeyslost
      - alert: FacedownRestartLoop
        expr: max by (part) (increase(facedown_restarts_total[10m])) > 3
        labels: {severity: page}
        annotations:
          summary: The part {{ $labels.part }} keeps failing.
          runbook: docs/runbook.md#facedownrestartloop
      - alert: FacedownLoopLagging
        expr: histogram_quantile(0.99, rate(facedown_loop_lag_seconds_bucket[5m])) > 0.25
        for: 5m
        labels: {severity: page}
        annotations:
          summary: A worker's event loop is late, and so are its moves and clocks.
          runbook: docs/runbook.md#facedownlooplagging
      - alert: FacedownMovesSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(facedown_move_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: Moves take long to become durable.
          runbook: docs/runbook.md#facedownmovesslow
      - alert: FacedownInternalErrors
        expr: sum(rate(facedown_refusals_total{reason="INTERNAL"}[5m])) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: Calls fail with unforeseen errors.
          runbook: docs/runbook.md#facedowninternalerrors
      - alert: FacedownHistoryLost
        expr: sum(increase(facedown_rollbacks_total[15m])) > 0
        labels: {severity: page}
        annotations:
          summary: Redis has lost events that were acknowledged.
          runbook: docs/runbook.md#facedownhistorylost
      - alert: FacedownTableHalted
        expr: max(facedown_halted_tables) > 0
        labels: {severity: ticket}
        annotations:
          summary: A table's log cannot be folded.
          runbook: docs/runbook.md#facedowntablehalted
      - alert: FacedownPluginBroken
        expr: max(facedown_broken_plugins) > 0
        labels: {severity: ticket}
        annotations:
          summary: An installed game, or its bots, did not load.
          runbook: docs/runbook.md#facedownpluginbroken
      - alert: FacedownAuditFailed
        expr: max(facedown_audit_failures) > 0
        labels: {severity: ticket}
        annotations:
          summary: An ended table has failed its audit.
          runbook: docs/runbook.md#facedownauditfailed
      - alert: FacedownJobsBehind
        expr: max(min_over_time(facedown_audit_backlog[15m])) > 0 and max(delta(facedown_audit_backlog[15m])) >= 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: Ended tables wait for their audit, and are not getting fewer.
          runbook: docs/runbook.md#facedownjobsbehind
      - alert: FacedownArchiveUnusable
        expr: max(facedown_fault{fault="archive"}) == 1 or max(facedown_archive_backlog) > 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: The archive cannot be read or written.
          runbook: docs/runbook.md#facedownarchiveunusable
      - alert: FacedownArchiveDamaged
        expr: sum(increase(facedown_archive_damaged_reads_total[1h])) > 0
        labels: {severity: ticket}
        annotations:
          summary: An archived record is missing, cut or corrupt.
          runbook: docs/runbook.md#facedownarchivedamaged
      - alert: FacedownPlayerUpkeepStuck
        expr: max(facedown_erasure_backlog + facedown_rotation_backlog) > 0
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: A deletion or a sign-out of a player has not finished.
          runbook: docs/runbook.md#facedownplayerupkeepstuck
      - alert: FacedownWebhooksFailing
        expr: max(facedown_webhook_failures) > 0
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: A receiver does not take its webhooks.
          runbook: docs/runbook.md#facedownwebhooksfailing
      - alert: FacedownRatingsBehind
        expr: max(facedown_rating_lag_seconds) > 900
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: A game's ratings have not followed its results for a quarter of an hour.
          runbook: docs/runbook.md#facedownratingsbehind
