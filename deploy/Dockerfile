# Build it from the top of the checkout: docker build -f deploy/Dockerfile .
FROM python:3.11-slim-bookworm

ENV UPTHREAD_DATA_DIR=/data UPTHREAD_PROGRAMS_DIR=/opt/upthread-programs

RUN useradd --uid 10001 --create-home upthread \
    && install -d -o upthread -g upthread -m 700 /data /opt/upthread-programs

WORKDIR /usr/src/upthread
COPY requirements.txt .
RUN pip install --no-cache-dir --no-deps -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

USER upthread
WORKDIR /home/upthread
# nginx and pg_dump, and the servers for a container that is given none, so that no start has to download them.
RUN python -c "from ops.stack.programs import servers; servers()" \
    && rm -r /opt/upthread-programs/downloads

VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=2m CMD ["python", "-c", "import httpx; httpx.get('http://127.0.0.1:8000/healthz', trust_env=False).raise_for_status()"]
ENTRYPOINT ["upthread"]
CMD ["--host", "0.0.0.0"]
