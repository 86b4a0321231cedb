# A Postgres with pgvector for dbtse, on loopback only. Choose the password yourself:
#   export DBTSE_PASSWORD=$(openssl rand -hex 16)
#   docker compose up -d --wait
#   export DBTSE_DATABASE_URL=postgresql://dbtse:$DBTSE_PASSWORD@127.0.0.1:5432/dbtse
services:
  postgres:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: dbtse
      POSTGRES_DB: dbtse
      POSTGRES_PASSWORD: ${DBTSE_PASSWORD:?set DBTSE_PASSWORD to a password of your choice}
    command: [postgres, -c, shared_buffers=1GB, -c, max_wal_size=2GB]
    ports:
      - "127.0.0.1:${DBTSE_PORT:-5432}:5432"
    shm_size: 1gb
    volumes:
      - data:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, dbtse]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  data:
