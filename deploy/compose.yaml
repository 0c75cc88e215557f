# One server. The settings and the two passwords go in .env beside this file: see docs/deploying.md.
name: upthread

services:
  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      UPTHREAD_SITE_URL: ${UPTHREAD_SITE_URL:?set it in .env, like https://forum.example.org}
      UPTHREAD_UPSTREAM: site:8000
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      front:
        ipv4_address: &caddy 172.29.0.2

  site:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    init: true
    stop_grace_period: 2m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    env_file: .env
    environment:
      DATABASE_URL: postgres://upthread:${POSTGRES_PASSWORD:?set it in .env}@postgres/upthread
      REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis
      UPTHREAD_TRUSTED_PROXIES: *caddy
      # For the health check. The host of UPTHREAD_SITE_URL is allowed besides.
      UPTHREAD_ALLOWED_HOSTS: ${UPTHREAD_ALLOWED_HOSTS:-127.0.0.1}
    volumes:
      - data:/data
      - ./backups:/backups
    networks: [front, stores]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}

  postgres:
    image: postgres:18
    restart: unless-stopped
    command: [postgres, --jit=off, --random_page_cost=1.1, --autovacuum_naptime=10s]
    shm_size: 256mb
    stop_grace_period: 1m
    environment:
      POSTGRES_USER: upthread
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      # The builtin locale sorts the same after any upgrade of the image.
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8 --locale-provider=builtin
    volumes:
      - postgres:/var/lib/postgresql
    networks: [stores]
    healthcheck:
      # Over TCP, because the server that makes the database listens only on its socket.
      test: [CMD, pg_isready, --quiet, --host=127.0.0.1, --username=upthread]
      interval: 5s
      start_period: 5m

  redis:
    image: redis:8
    restart: unless-stopped
    # It holds only what can be rebuilt, so it keeps nothing on disk and may forget.
    command:
      [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru,
       --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    networks: [stores]

networks:
  front:
    ipam:
      # Caddy's address is outside the range that is handed out, so no other container can be taken for it.
      config: [{subnet: 172.29.0.0/24, ip_range: 172.29.0.128/25}]
  stores:
    internal: true

volumes:
  certificates:
  data:
  postgres:
