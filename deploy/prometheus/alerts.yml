# docs/operations.md says what to do about each. A user's own mistakes raise none of them.
groups:
  - name: isinglass
    rules:
      - alert: IsinglassDown
        expr: up{job="isinglass"} == 0 or absent(up{job="isinglass"})
        for: 2m
        labels: {severity: critical}
        annotations: {summary: The server cannot be scraped.}

      - alert: IsinglassInternalErrors
        expr: increase(isinglass_query_errors_total{code="INTERNAL"}[10m]) > 0
        labels: {severity: critical}
        annotations: {summary: Queries failed by a fault of the server.}

      - alert: IsinglassTurningQueriesAway
        expr: rate(isinglass_query_errors_total{code="BUSY"}[2m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: The queue keeps filling up.}

      - alert: IsinglassLongWaits
        expr: histogram_quantile(0.95, rate(isinglass_query_duration_seconds_bucket{phase="queue"}[5m])) > 5
        for: 10m
        labels: {severity: warning}
        annotations: {summary: Queries wait over five seconds for their turn.}

      - alert: IsinglassMemoryNearlyFull
        expr: isinglass_memory_used_bytes / isinglass_memory_limit_bytes > 0.9
        for: 10m
        labels: {severity: warning}
        annotations: {summary: Queries hold nearly all of their memory.}

      - alert: IsinglassOpenFilesNearlyFull
        expr: process_files_open_files{job="isinglass"} / process_files_max_files > 0.8
        for: 5m
        labels: {severity: warning}
        annotations: {summary: The server is near its limit of open files.}

      - alert: IsinglassDamagedFiles
        expr: increase(isinglass_query_errors_total{code="BAD_FILE"}[10m]) > 0
        labels: {severity: warning}
        annotations: {summary: Queries met files that cannot be read.}

      - alert: IsinglassPluginBroken
        expr: isinglass_plugins_broken > 0
        labels: {severity: warning}
        annotations: {summary: A stored plugin did not load.}

      - alert: IsinglassHooksFailing
        expr: increase(isinglass_hooks_total{outcome="failed"}[10m]) > 0
        labels: {severity: warning}
        annotations: {summary: A hook failed and its queries read more than they need.}

      - alert: IsinglassDeviceFailing
        expr: increase(isinglass_offload_decisions_total{outcome="fallback"}[10m]) > 0
        labels: {severity: warning}
        annotations: {summary: A device failed and the engine took its work back.}
