# Isinglass with Prometheus and Grafana, published on this machine's loopback only.
name: isinglass

services:
  isinglass:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: isinglass
    environment:
      ISINGLASS_TOKENS_USER: ${QUERY_TOKEN:?set it to a secret, such as the output of openssl rand -hex 32}
      ISINGLASS_METRICS_NEED_TOKEN: "false"
      ISINGLASS_MEMORY: 2g
    volumes:
      - type: bind
        source: ${DATA_FOLDER:?set it to the absolute path of the folder to serve}
        target: /data
        read_only: true
      - state:/state
    # Native libraries are unpacked into /tmp and loaded from there.
    tmpfs: ["/tmp:exec,mode=1777"]
    ports: ["127.0.0.1:8080:8080"]
    mem_limit: 4g
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Longer than isinglass.drain.
    stop_grace_period: 45s
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it to a password for the user admin}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/isinglass.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [prometheus]
    restart: unless-stopped

volumes:
  state:
  prometheus:
  grafana:
