"""SeaweedFS, with one private bucket."""

import json
import secrets
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from benchmarks.servers.machine import HOST, Server, machine
from ops.stack.programs import installed
from ops.stack.sockets import free_port
from ops.stack.supervisor import Service

BUCKET, KEY, SECRET = "forum", "upthread", secrets.token_hex(16)
PARTS = ("master", "volume", "filer", "s3")


@dataclass
class ObjectStore(Server):
    port: int
    client: Any

    @property
    def url(self) -> str:
        return f"http://{KEY}:{SECRET}@localhost:{self.port}/{BUCKET}"

    def names(self) -> list[str]:
        return [item["Key"] for item in self.client.list_objects_v2(Bucket=BUCKET).get("Contents", [])]


@contextmanager
def object_store() -> Iterator[ObjectStore]:
    program = installed("seaweedfs", ["seaweedfs 4.*"], "SeaweedFS") / "bin/weed"
    with machine() as supervisor:
        folder, ports = (
            supervisor.folder.run,
            {f"{part}.port{kind}": free_port() for part in PARTS for kind in ("", ".grpc")},
        )
        user = {"name": KEY, "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
        (folder / "users.json").write_text(json.dumps({"identities": [user]}))
        options = ports | {"ip": HOST, "ip.bind": HOST, "dir": folder, "s3.config": folder / "users.json"}
        options |= {"s3.port.iceberg": 0, "master.volumeSizeLimitMB": 64, "volume.max": 50}
        options |= {"filer.localSocket": folder / "filer.sock", "s3.localSocket": folder / "s3.sock"}
        options |= {"master.telemetry": "false", "master.raftHashicorp": "true", "volume.minFreeSpace": 0}
        client = boto3.client(
            "s3",
            endpoint_url=f"http://{HOST}:{ports['s3.port']}",
            aws_access_key_id=KEY,
            aws_secret_access_key=SECRET,
            config=Config(retries={"total_max_attempts": 1}, proxies={}),
        )
        service = Service(
            "seaweedfs",
            [program, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())],
            stop_signal=signal.SIGKILL,
            is_ready=lambda: _takes_files(client),
        )
        (store := ObjectStore(supervisor, service, ports["s3.port"], client)).start()
        yield store


def _takes_files(client: Any) -> bool:
    with suppress(BotoCoreError, ClientError):
        with suppress(client.exceptions.BucketAlreadyExists, client.exceptions.BucketAlreadyOwnedByYou):
            client.create_bucket(Bucket=BUCKET)
        client.put_object(Bucket=BUCKET, Key="ready", Body=bytes(5000))
        client.delete_object(Bucket=BUCKET, Key="ready")
        return True
    return False
