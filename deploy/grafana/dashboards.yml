apiVersion: 1
providers:
  - {name: dewpoint, type: file, options: {path: /etc/grafana/dashboards}}
