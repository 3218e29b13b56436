# The bot, with its settings from .env. The profile `postgres` adds a database, and `worker` that
# and a worker. See "Docker or systemd" in docs/deployment.md.
name: redraft

x-redraft: &redraft
  build: .
  env_file: .env
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
      required: false
  extra_hosts:
    - host.docker.internal:host-gateway # For a model that runs on the host.
  restart: unless-stopped
  stop_grace_period: 15s
  init: true
  read_only: true
  tmpfs:
    - /tmp
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # Unlike the default, it limits the log's size.

services:
  bot:
    <<: *redraft
    command: [run]

  worker:
    <<: *redraft
    profiles: [worker]
    command: [worker]
    environment:
      TELEGRAM_BOT_TOKEN: "" # A worker needs none.

  postgres:
    image: postgres:17
    profiles: [postgres, worker]
    environment:
      POSTGRES_USER: redraft
      # PostgreSQL refuses an empty one. To require it here would stop those who use SQLite.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it is first set up, the server answers on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, redraft]
      interval: 5s
      start_period: 1m
    restart: unless-stopped
    logging:
      driver: local

volumes:
  data:
  postgres:
