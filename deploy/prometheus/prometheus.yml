global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: upthread
    authorization:
      credentials_file: token  # holds UPTHREAD_METRICS_TOKEN
    static_configs:
      # Every machine with the web or the live role, directly and not through a load balancer.
      - targets: ["127.0.0.1:8000"]
