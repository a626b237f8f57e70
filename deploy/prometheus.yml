global: {scrape_interval: 5s, evaluation_interval: 15s}
rule_files: [alerts.yml]
scrape_configs:
  - job_name: dewpoint
    static_configs:
      - targets: ["dewpoint:8080"]
      # Down, unless its profile is on.
      - targets: ["second:8080"]
  # A job of its own, or it would pass for the service while that is down.
  - job_name: dewpoint-trainer
    static_configs:
      - targets: ["trainer:8080"]
