"""A site on six machines: two web, one live, two workers and two beats, over every kind of outside server."""

import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from benchmarks.servers.databases import PASSWORD, primary, replica_of
from benchmarks.servers.machine import HOST, Server, listens, machine
from benchmarks.servers.object_store import object_store
from ops.stack import store_user
from ops.stack.programs import programs_for
from ops.stack.sockets import free_port
from ops.stack.supervisor import Service
from tests.live.site import CHECKOUT, PATIENCE, Site, system_program

ROLES = {
    "web1": "web",
    "web2": "web",
    "live": "live",
    "work1": "worker",
    "work2": "Worker, beat",
    "beat": "beat",
}


def shipped(name, changes):
    text = (CHECKOUT / "deploy" / name).read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def serve(supervisor, name, port, command, **popen):
    server = Server(supervisor, Service(name, command, is_ready=lambda: listens(port), popen=popen))
    server.port = port
    server.start()
    return server


def redis_server(supervisor, name):
    options = ["--bind", HOST, "--port", str(port := free_port()), "--save", "", "--requirepass", PASSWORD]
    server = serve(supervisor, name, port, [programs_for(supervisor.folder) / "bin/redis-server", *options])
    server.url = f"redis://:{PASSWORD}@{HOST}:{port}/0"
    return server


def pgbouncer(supervisor, first, second):
    folder, port = supervisor.folder.run, free_port()
    (folder / "users").write_text(f'"upthread" "{PASSWORD}"\n')
    changes = {f"10.0.0.{n} port=5432": f"{HOST} port={db.port}" for n, db in ((31, first), (32, second))}
    changes |= {"10.0.0.30": HOST, "listen_port = 6432": f"listen_port = {port}"}
    changes |= {"/etc/pgbouncer/userlist.txt": folder / "users"}
    (folder / "pgbouncer.ini").write_text(shipped("pgbouncer.ini", changes))
    command = [system_program("pgbouncer"), folder / "pgbouncer.ini"]
    server = serve(supervisor, "pgbouncer", port, command, **store_user.popen_options())
    server.url = f"postgres://upthread:{PASSWORD}@{HOST}:{port}"
    return server


def varnish(supervisor, port, nodes):
    addresses = {"10.0.0.11": nodes["web1"], "10.0.0.12": nodes["web2"], "10.0.0.21": nodes["live"]}
    changes = {
        f'"{old}"; .port = "8000"': f'"{HOST}"; .port = "{node.port}"' for old, node in addresses.items()
    }
    (vcl := supervisor.folder.run / "site.vcl").write_text(shipped("varnish.vcl", changes))
    options = ["-F", "-j", "none", "-a", f"{HOST}:{port}", "-T", "none", "-s", "malloc,64m", "-f", vcl]
    options += ["-p", "timeout_idle=600"]  # or it closes a connection just as httpx uses it again
    command = [system_program("varnishd"), *options, "-n", supervisor.folder.run / "varnish"]
    return serve(supervisor, "varnish", port, command, env=os.environ | {"UPTHREAD_PURGE_KEY": "sesame"})


@pytest.fixture(scope="module")
def cluster(everything, tmp_path_factory):
    with ExitStack() as stack:
        supervisor, front = stack.enter_context(machine()), free_port()
        first = stack.enter_context(primary())
        second = stack.enter_context(replica_of(first))
        second.ask("ALTER SYSTEM SET log_statement = 'all'")
        second.ask("SELECT pg_reload_conf()")
        pooler, bucket = pgbouncer(supervisor, first, second), stack.enter_context(object_store())
        stores = {name: redis_server(supervisor, name) for name in ("cache", "listings", "broker")}
        settings = {
            "DATABASE_URL": first.url,
            "UPTHREAD_PGBOUNCER_URL": f"{pooler.url}/upthread",
            "UPTHREAD_REPLICA_URLS": f"{pooler.url}/replica",
            "REDIS_URL": stores["cache"].url,
            "UPTHREAD_LISTINGS_REDIS_URL": stores["listings"].url,
            "UPTHREAD_BROKER_REDIS_URL": stores["broker"].url,
            "UPTHREAD_S3_URL": bucket.url,
            "UPTHREAD_SITE_URL": f"http://{HOST}:{front}",
            "UPTHREAD_PURGE_URL": f"http://{HOST}:{front}",
            "UPTHREAD_PURGE_HEADERS": '{"X-Purge-Key": "sesame"}',
            "UPTHREAD_TRUSTED_PROXIES": HOST,
            "UPTHREAD_SECRET_KEY": PASSWORD,
            "UPTHREAD_METRICS_TOKEN": "sesame",
            "UPTHREAD_RATE_LIMITS": "off",
            "UPTHREAD_SCREENING": "off",
            "UPTHREAD_WEB_WORKERS": "2",
        }
        nodes = {name: stack.enter_context(Site(tmp_path_factory.mktemp(name), **settings)) for name in ROLES}
        # All at once, on a database that has yet to be migrated.
        for name, node in nodes.items():
            node.launch("--role", ROLES[name])
        for node in nodes.values():
            node.wait_until_started(len(nodes) * PATIENCE)
        cdn = varnish(supervisor, front, nodes)
        site = stack.enter_context(Site(tmp_path_factory.mktemp("front"), port=front))
        yield SimpleNamespace(
            site=site,
            nodes=nodes,
            primary=first,
            replica=second,
            pooler=pooler,
            bucket=bucket,
            redis=stores,
            cdn=cdn,
        )
