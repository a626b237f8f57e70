# Build the image from the Dockerfile, and push it where the cluster can reach it.
image: {repository: dewpoint, tag: "", pullPolicy: IfNotPresent, pullSecrets: []}

# Dewpoint's config, as text: --set-file config=my.yaml. It goes into a ConfigMap, so keep secrets out of it.
config: |
  name: example
  nodes: {item: {features: 2}}
  relations: {resembles: {from: item, to: item}}
  target: {type: item, classes: [a, b]}

# More than the config's partitions hold standby copies at most.
replicas: 1

# The pod's limit, which Dewpoint shares out among heap, RocksDB and ND4J.
memory: 4Gi
cpu: "2"
storage: {size: 20Gi, className: ""}

kafka:
  bootstrap: kafka:9092
  # Copies of each shard's store that other instances keep.
  standbyReplicas: 0
  # How long the shards of a pod that is gone wait for it, before others take them.
  sessionTimeoutSeconds: 45
  # A Secret whose keys are variables, such as DEWPOINT_KAFKA_SASL_PASSWORD.
  settingsSecret: ""
  # A Secret to mount at /etc/dewpoint/tls, for the settings ssl.*.location.
  tlsSecret: ""

# A Secret with the key "token", which opens the status page, its download and samples. The pods also give it to each other.
tokenSecret: ""

extraArgs: []
disruptionBudget: {enabled: true}
nodeSelector: {}
tolerations: []
affinity: {}

# The first two need the Prometheus Operator, and the last Grafana's sidecar.
monitoring:
  serviceMonitor: false
  rules: false
  # The scrape job whose silence is an outage, where that is not the ServiceMonitor's.
  job: ""
  dashboard: false
  labels: {}
