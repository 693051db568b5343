# Put POSTGRES_PASSWORD, and any of the settings in docs/operators/running.md, in a file .env beside this one.
x-tunekin: &tunekin
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  depends_on:
    database:
      condition: service_healthy
  volumes:
    - tunekin:/data
  environment:
    DATABASE_URL: postgresql://tunekin@database/tunekin
    TUNEKIN_FILES: ${TUNEKIN_FILES:-/data/files}
    TUNEKIN_S3_KEY:
    TUNEKIN_S3_SECRET:
    TUNEKIN_S3_ENDPOINT:
    TUNEKIN_S3_REGION:
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password and put it in .env}
    TUNEKIN_URL:
    TUNEKIN_PROXIES:
    TUNEKIN_ALLOWED_HOSTS:
    TUNEKIN_SECRET_KEY:
    TUNEKIN_HAVE_BACKUP:
    TUNEKIN_TIME_ZONE:
    TUNEKIN_MAIL_HOST:
    TUNEKIN_MAIL_PORT:
    TUNEKIN_MAIL_USER:
    TUNEKIN_MAIL_PASSWORD:
    TUNEKIN_MAIL_FROM:
    SSL_CERT_FILE:

services:
  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    command: [postgres, -c, jit=off, -c, work_mem=32MB, -c, random_page_cost=1.1]
    environment:
      POSTGRES_USER: tunekin
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password and put it in .env}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tunekin]
      interval: 5s
      start_period: 60s

  web:
    <<: *tunekin
    command: [serve, --host, 0.0.0.0, --port, "8000", --no-worker]
    ports:
      # Only for a proxy on this machine, which adds HTTPS.
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *tunekin
    command: [worker]
    healthcheck:
      test: [CMD, tunekin, manage, migrate, --check]
      interval: 60s
      start_period: 60s

volumes:
  database:
  tunekin:
