apiVersion: 1
providers:
  - name: Isinglass
    type: file
    options:
      path: /etc/grafana/dashboards
