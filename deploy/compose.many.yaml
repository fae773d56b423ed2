# Two processes and a standby on one PostgreSQL. See docs/scaling.md.
name: warbot-many

x-environment: &environment
  WARBOT_DATABASE: postgresql://warbot@postgres/warbot
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?add it to .env, and pass --env-file .env}
  WARBOT_BACKUPS: ""  # for files only, whatever .env says

x-process: &process
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: ../.env
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped  # one that has lost its shards ends, and comes back to stand by
  stop_grace_period: 15s

services:
  first:
    <<: *process
    environment:
      <<: *environment
      WARBOT_SHARDS: 0/2

  second:
    <<: *process
    environment:
      <<: *environment
      WARBOT_SHARDS: 1/2

  # Whichever of `first` and this comes later stands by. For one behind `second`, copy it with 1/2.
  standby:
    <<: *process
    environment:
      <<: *environment
      WARBOT_SHARDS: 0/2

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: warbot
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=warbot]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
