global: {scrape_interval: 5s, evaluation_interval: 15s}
rule_files: [alerts.yml]
scrape_configs:
  - job_name: dewpoint
    static_configs:
      - targets: ["dewpoint:8080", "trainer:8080"]
