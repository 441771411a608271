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
      # For DATA=s3://BUCKET/PREFIX.
      ISINGLASS_DATA: ${DATA:-/data}
      ISINGLASS_S3_ENDPOINT: ${S3_ENDPOINT-http://seaweedfs:8333}
      ISINGLASS_S3_REGION: ${S3_REGION:-}
      ISINGLASS_S3_ACCESS_KEY: ${S3_ACCESS_KEY:-}
      ISINGLASS_S3_SECRET_KEY: ${S3_SECRET_KEY:-}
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

  # An S3 store to try buckets with: --profile bucket. Without the two keys it is open to all.
  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    profiles: [bucket]
    command: server -dir=/data -s3 -s3.port.iceberg=0 -master.telemetry=false -master.volumeSizeLimitMB=1024 -volume.max=0
    environment:
      AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY:-}
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:-}
    volumes:
      - bucket:/data
    ports: ["127.0.0.1:8333:8333"]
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
  bucket:
  prometheus:
  grafana:
