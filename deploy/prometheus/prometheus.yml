global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # The alerts and the dashboard expect this name.
  - job_name: isinglass
    static_configs:
      - targets: ["isinglass:8080"]
