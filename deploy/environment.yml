# What test_deployment.py needs, beside Prometheus.
channels: [conda-forge]
dependencies: [python=3.11, pytest, docker-compose, etcd, kubernetes-client, kubernetes-helm, kubernetes-server]
