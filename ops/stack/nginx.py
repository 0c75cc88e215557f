"""The nginx in front of the site: the only process that listens on the network."""

import errno
import os
import shutil
import socket
from collections.abc import Sequence
from pathlib import Path
from string import Template

import certifi

from core import environment
from core.web import https
from ops.stack.folder import DataFolder
from ops.stack.live import allow_many_connections
from ops.stack.programs import programs_for
from ops.stack.progress import CannotStart
from ops.stack.roles import is_set
from ops.stack.supervisor import Service
from ops.stack.web import cores, queue_length

PAGES_ELSEWHERE = ("UPTHREAD_S3_URL", "UPTHREAD_ARTICLE_STORAGE")
NO_FILES = "run/no-pages"


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def require_free_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotStart(
                f"Port {port} on {host} is already in use; choose another with --port."
            ) from error
        if error.errno == errno.EACCES:
            raise CannotStart(
                f"Only root may use port {port}; choose one from 1024 up, behind a proxy."
            ) from error
        raise CannotStart(f"Cannot listen on {authority(host, port)}: {error.strerror}") from error


def service(folder: DataFolder, *, host: str, port: int, web: Path | None, live: Sequence[Path]) -> Service:
    """On a machine with only one of the two, that one takes every request."""
    connections, proxies = allow_many_connections(), environment.networks("UPTHREAD_TRUSTED_PROXIES")
    template = Template(Path(__file__).with_name("nginx.conf").read_text())
    pages = f"server unix:{web} max_fails=0 max_conns={queue_length()};" if web else ""
    streams = " ".join(f"server unix:{path} max_fails=0;" for path in live)
    # Files from before the pages moved elsewhere are no longer kept up to date.
    articles = NO_FILES if any(map(is_set, PAGES_ELSEWHERE)) else "pages"
    # Substitution is "safe" so that nginx's own $variables pass through.
    config = template.safe_substitute(
        USER="user root;" if os.geteuid() == 0 else "",
        CORES=cores(),
        LISTEN=authority(host, port),
        CONNECTIONS=connections,
        # A watcher takes two, and they may all fall to one worker. The rest are kept for pages.
        WATCHERS=connections * 2 // 5,
        REAL_IP_FROM=" ".join(f"set_real_ip_from {network};" for network in proxies),
        TRUSTED=" ".join(f"{network} 1;" for network in proxies),
        WEB_SERVERS=pages or streams,
        LIVE_SERVERS=streams or pages,
        ARTICLES=articles,
        ARTICLES_OVER_HTTP=NO_FILES if https.is_required() else articles,  # Django then redirects
        HSTS=https.hsts_header(),
        AUTHORITIES=os.environ.get("AWS_CA_BUNDLE") or certifi.where(),
    )
    (folder.run / "nginx.conf").write_text(config)
    shutil.rmtree(folder.run / "nginx-cache", ignore_errors=True)
    pid_file = folder.run / "nginx.pid"
    pid_file.unlink(missing_ok=True)
    return Service(
        name="nginx",
        # bin/nginx is a wrapper script with a prefix of its own.
        command=[
            programs_for(folder) / "sbin/nginx",
            "-p",
            folder.root,
            "-c",
            "run/nginx.conf",
            "-e",
            "stderr",
        ],
        is_ready=pid_file.exists,  # written once the port is bound
    )
