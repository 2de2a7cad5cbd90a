# docker compose up --build --scale worker=4. See docs/deployment.md.
name: facedown

x-ulimits: &ulimits
  nofile: 65536  # each connection is an open file

x-facedown: &facedown
  build:
    context: .
    dockerfile: deploy/Dockerfile
  env_file:
    - {path: .env, required: false}  # any other FACEDOWN_ settings
  environment:
    FACEDOWN_REDIS: redis://redis:6379
    FACEDOWN_ARCHIVE: /archive
    FACEDOWN_HOST: 0.0.0.0
    FACEDOWN_HTTP_PORT: 8080
    FACEDOWN_METRICS_PORT: 9100
    FACEDOWN_PROXIES: ${FACEDOWN_PROXIES:-1}
    FACEDOWN_PUBLIC_URL: ${FACEDOWN_PUBLIC_URL:-http://localhost:8080}
    FACEDOWN_ADMIN_TOKEN: ${FACEDOWN_ADMIN_TOKEN:-}
  volumes:
    - archive:/archive
  depends_on:
    redis:
      condition: service_healthy
  init: true
  ulimits: *ulimits
  restart: unless-stopped
  stop_grace_period: 30s

services:
  redis:
    image: valkey/valkey:9
    command: >-
      valkey-server --dir /data --appendonly yes --appendfsync always --aof-load-truncated no
      --maxmemory-policy noeviction
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, valkey-cli, -e, ping]
      interval: 2s
      start_period: 2m
    ulimits: *ulimits
    restart: unless-stopped

  worker:
    <<: *facedown
    command: worker
    deploy:
      replicas: 2
    healthcheck:
      test: [CMD, python, /opt/healthcheck.py]
      interval: 10s
      start_period: 30s

  jobs:
    <<: *facedown
    command: jobs

  proxy:
    image: nginx:1.28
    command: nginx -e stderr -c /etc/facedown/nginx.conf
    user: nginx
    ulimits: *ulimits
    volumes:
      - ./deploy/nginx/nginx.conf:/etc/facedown/nginx.conf:ro
      - ./deploy/nginx/compose.conf:/etc/facedown/workers.conf:ro
    ports:
      - ${BIND:-127.0.0.1}:50051:50051
      - ${BIND:-127.0.0.1}:8080:8080
    depends_on:
      worker:
        condition: service_healthy
    restart: unless-stopped

volumes:
  redis:
  archive:
