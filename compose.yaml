# PostgreSQL, two servers and nginx. docs/guides/hosting.md says what to put in ./hosting, and how to start it.
name: coppice

x-server: &server
  build: .
  restart: unless-stopped
  env_file: hosting/.env
  environment:
    COPPICE_DATABASE_URL: postgres://coppice:${POSTGRES_PASSWORD:?Set COMPOSE_ENV_FILES=hosting/.env}@postgres/coppice
  # Docker's defaults would keep bubblewrap from making a sandbox.
  security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined, no-new-privileges=true]
  cap_drop: [ALL]
  stop_grace_period: 90s
  depends_on:
    postgres: { condition: service_healthy }

x-settings: &settings
  type: bind
  source: ./hosting/coppice.json
  target: /var/lib/coppice/coppice.json
  read_only: true

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: coppice
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set COMPOSE_ENV_FILES=hosting/.env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, coppice]
      interval: 2s
      retries: 30

  coppice-1:
    <<: *server
    volumes: ["home-1:/var/lib/coppice", *settings]

  coppice-2:
    <<: *server
    volumes: ["home-2:/var/lib/coppice", *settings]

  nginx:
    image: nginx:stable
    restart: unless-stopped
    ports: ["443:443"]
    volumes:
      - ./hosting/coppice.conf:/etc/nginx/conf.d/default.conf:ro
      - ./hosting/tls:/etc/ssl/coppice:ro
    depends_on: [coppice-1, coppice-2]

volumes:
  database:
  home-1:
  home-2:
