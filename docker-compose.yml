# The demo as a deployment: DEWPOINT_HTTP_TOKEN=your-token docker compose up --build
x-dewpoint: &dewpoint
  build: .
  restart: unless-stopped
  depends_on:
    kafka: {condition: service_healthy}

x-settings: &settings
  DEWPOINT_BOOTSTRAP: kafka:19092
  DEWPOINT_MEMORY: 2g
  # Without one, the status page and samples stay closed, and the trainer cannot work.
  DEWPOINT_HTTP_TOKEN: ${DEWPOINT_HTTP_TOKEN:-}

services:
  kafka:
    image: apache/kafka:4.4.0
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "localhost:19092"]
      interval: 10s
      timeout: 10s
      retries: 12

  dewpoint: &instance
    <<: *dewpoint
    command: [run, /opt/dewpoint/topology/demo.yaml, --data-dir, /data, --http-host, 0.0.0.0, --http-port, "8080"]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["state:/data"]
    stop_grace_period: 30s
    environment:
      <<: *settings
      DEWPOINT_KAFKA_APPLICATION_SERVER: dewpoint:8080

  second:
    <<: *instance
    profiles: [second]
    ports: ["127.0.0.1:8081:8080"]
    volumes: ["second-state:/data"]
    environment:
      <<: *settings
      DEWPOINT_KAFKA_APPLICATION_SERVER: second:8080

  feed:
    <<: *dewpoint
    command: [demo, --feed, "kafka:19092", --memory, 1g]

  trainer:
    <<: *dewpoint
    command: [evaluate, /opt/dewpoint/topology/demo.yaml, --follow, --url, "http://dewpoint:8080", --width, "32", --http-host, 0.0.0.0, --http-port, "8080"]
    cpus: 0.5
    environment: *settings

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./helm/files/alerts.yml:/etc/prometheus/alerts.yml:ro

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/grafana/datasource.yml:/etc/grafana/provisioning/datasources/datasource.yml:ro
      - ./deploy/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/dashboards.yml:ro
      - ./helm/files/dashboard.json:/etc/grafana/dashboards/dewpoint.json:ro
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/dewpoint.json

volumes:
  kafka:
  state:
  second-state:
