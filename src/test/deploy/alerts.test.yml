# For `promtool test rules`: each alert is quiet at one moment, and fires at another.
rule_files: [../../../deploy/prometheus/alerts.yml]

tests:
  # One missed scrape is not an outage.
  - interval: 1m
    input_series:
      - {series: 'up{job="isinglass"}', values: 1x4 0 1x4 0x10}
    alert_rule_test:
      - {alertname: IsinglassDown, eval_time: 8m}
      - alertname: IsinglassDown
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: critical, job: isinglass}
            exp_annotations: {summary: The server cannot be scraped.}

  # A target that vanishes is one.
  - interval: 1m
    input_series:
      - {series: 'up{job="isinglass"}', values: 1x4 stale}
    alert_rule_test:
      - {alertname: IsinglassDown, eval_time: 4m}
      - alertname: IsinglassDown
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: critical, job: isinglass}
            exp_annotations: {summary: The server cannot be scraped.}

  # The first internal error counts, and users' errors never do.
  - interval: 1m
    input_series:
      - {series: 'isinglass_query_errors_total{code="SYNTAX"}', values: 0+9x20}
      - {series: 'isinglass_query_errors_total{code="INTERNAL"}', values: 0x9 1x9}
    alert_rule_test:
      - {alertname: IsinglassInternalErrors, eval_time: 9m}
      - alertname: IsinglassInternalErrors
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical, code: INTERNAL}
            exp_annotations: {summary: Queries failed by a fault of the server.}

  # One burst is not overload.
  - interval: 1m
    input_series:
      - {series: 'isinglass_query_errors_total{code="BUSY"}', values: 0 9x9 10+5x10}
    alert_rule_test:
      - {alertname: IsinglassTurningQueriesAway, eval_time: 6m}
      - alertname: IsinglassTurningQueriesAway
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, code: BUSY}
            exp_annotations: {summary: The queue keeps filling up.}

  # Waits grow.
  - interval: 1m
    input_series:
      - {series: 'isinglass_query_duration_seconds_bucket{phase="queue", le="5.0"}', values: 0+10x15 150x25}
      - {series: 'isinglass_query_duration_seconds_bucket{phase="queue", le="10.0"}', values: 0+10x40}
      - {series: 'isinglass_query_duration_seconds_bucket{phase="queue", le="+Inf"}', values: 0+10x40}
    alert_rule_test:
      - {alertname: IsinglassLongWaits, eval_time: 15m}
      - alertname: IsinglassLongWaits
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, phase: queue}
            exp_annotations: {summary: Queries wait over five seconds for their turn.}

  # A large query may take it all for a while.
  - interval: 1m
    input_series:
      - {series: 'isinglass_memory_used_bytes', values: 95x4 50x9 95x15}
      - {series: 'isinglass_memory_limit_bytes', values: 100x30}
    alert_rule_test:
      - {alertname: IsinglassMemoryNearlyFull, eval_time: 14m}
      - alertname: IsinglassMemoryNearlyFull
        eval_time: 26m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Queries hold nearly all of their memory.}

  # Open files grow.
  - interval: 1m
    input_series:
      - {series: 'process_files_open_files{job="isinglass"}', values: 70x9 90x9}
      - {series: 'process_files_max_files{job="isinglass"}', values: 100x20}
    alert_rule_test:
      - {alertname: IsinglassOpenFilesNearlyFull, eval_time: 9m}
      - alertname: IsinglassOpenFilesNearlyFull
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, job: isinglass}
            exp_annotations: {summary: The server is near its limit of open files.}

  # A restart is not a damaged file.
  - interval: 1m
    input_series:
      - {series: 'isinglass_query_errors_total{code="BAD_FILE"}', values: 4x5 0x5 1x5}
    alert_rule_test:
      - {alertname: IsinglassDamagedFiles, eval_time: 10m}
      - alertname: IsinglassDamagedFiles
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: warning, code: BAD_FILE}
            exp_annotations: {summary: Queries met files that cannot be read.}

  # A plugin does not load.
  - interval: 1m
    input_series:
      - {series: 'isinglass_plugins_broken', values: 0x4 1x4}
    alert_rule_test:
      - {alertname: IsinglassPluginBroken, eval_time: 4m}
      - alertname: IsinglassPluginBroken
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: A stored plugin did not load.}

  # A hook may give nothing.
  - interval: 1m
    input_series:
      - {series: 'isinglass_hooks_total{outcome="none"}', values: 0+5x20}
      - {series: 'isinglass_hooks_total{outcome="failed"}', values: 0x9 1x9}
    alert_rule_test:
      - {alertname: IsinglassHooksFailing, eval_time: 9m}
      - alertname: IsinglassHooksFailing
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, outcome: failed}
            exp_annotations: {summary: A hook failed and its queries read more than they need.}

  # A device may hand work back.
  - interval: 1m
    input_series:
      - {series: 'isinglass_offload_decisions_total{outcome="handback"}', values: 0+5x20}
      - {series: 'isinglass_offload_decisions_total{outcome="fallback"}', values: 0x9 1x9}
    alert_rule_test:
      - {alertname: IsinglassDeviceFailing, eval_time: 9m}
      - alertname: IsinglassDeviceFailing
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, outcome: fallback}
            exp_annotations: {summary: A device failed and the engine took its work back.}
