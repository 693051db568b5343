"""A real S3 server on loopback: SeaweedFS, which is installed from conda-forge the first time."""

import asyncio
import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

import boto3
import rattler
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from filelock import FileLock

from testbed.sites import wait_for

BUCKET = "tunes"
_PORTS = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]


def install_server(prefix):
    async def download():
        await rattler.install(
            await rattler.solve(
                ["conda-forge"], ["seaweedfs 4.*"], virtual_packages=rattler.VirtualPackage.detect()
            ),
            prefix,
            show_progress=False,
        )

    prefix.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix / "install.lock"):
        if not (prefix / ".complete").exists():
            with ThreadPoolExecutor(1) as pool:  # Playwright may keep an event loop in this thread
                pool.submit(asyncio.run, download()).result()
            (prefix / ".complete").touch()
    return prefix / "bin" / "weed"


@contextmanager
def s3_server(prefix):
    """Gives a site's variables for a new, empty bucket."""
    program, key, secret = install_server(prefix), token_hex(8), token_hex(16)
    with ExitStack() as probes:
        ports = [
            probes.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in _PORTS
        ]
    with TemporaryDirectory() as folder, Path(folder, "log").open("wb") as log:
        person = {
            "name": "site",
            "credentials": [{"accessKey": key, "secretKey": secret}],
            "actions": ["Admin"],
        }
        Path(folder, "s3.json").write_text(json.dumps({"identities": [person]}))
        options = {
            **dict(zip(_PORTS, ports, strict=True)),
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "dir": folder,
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 1000,
            "volume.max": 40,
            "filer.localSocket": f"{folder}/filer.sock",
            "s3.localSocket": f"{folder}/s3.sock",
            "s3.port.iceberg": 0,
            "s3.config": f"{folder}/s3.json",
        }
        command = [program, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
        server = subprocess.Popen(command, cwd=folder, env={"HOME": folder}, stdout=log, stderr=log)
        try:
            endpoint = f"http://127.0.0.1:{ports[0]}"
            client = boto3.client(
                "s3",
                "us-east-1",
                endpoint_url=endpoint,
                aws_access_key_id=key,
                aws_secret_access_key=secret,
                config=Config(retries={"total_max_attempts": 1}),
            )

            def has_bucket():
                assert server.poll() is None, Path(folder, "log").read_text()
                with suppress(BotoCoreError, ClientError):
                    return client.create_bucket(Bucket=BUCKET)
                return None

            wait_for(has_bucket)
            client.close()
            yield {
                "TUNEKIN_FILES": f"s3://{BUCKET}/site",
                "TUNEKIN_S3_ENDPOINT": endpoint,
                "TUNEKIN_S3_KEY": key,
                "TUNEKIN_S3_SECRET": secret,
            }
        finally:
            server.kill()
            server.wait()
