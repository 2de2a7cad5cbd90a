"""The archive on an S3 server on loopback, for a user who may use one prefix and create no bucket."""

import json

import boto3
import pytest
import s3fs
from botocore.exceptions import ClientError
from moto import settings
from moto.server import ThreadedMotoServer

from facedown.archive.files import Archive, path_of
from facedown.table_store.archive_check import check_archive
from tests.support.api import ADMIN_TOKEN, new_id
from tests.support.audit_calls import announced_worker, export, short_game, stages
from tests.support.scribe import verdict_of


def policy(bucket):
    """As docs/jobs.md gives it."""
    allowed = (
        (("s3:GetObject", "s3:PutObject", "s3:DeleteObject"), f"{bucket}/facedown/*"),
        (("s3:ListBucket",), bucket),
    )
    statements = [
        {"Effect": "Allow", "Action": what, "Resource": f"arn:aws:s3:::{on}"} for what, on in allowed
    ]
    return json.dumps({"Version": "2012-10-17", "Statement": statements})


@pytest.fixture
def bucket(monkeypatch):
    server, name = ThreadedMotoServer("127.0.0.1", 0, verbose=False), new_id()
    server.start()
    variables = {
        "ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "EC2_METADATA_DISABLED": "true",
        "DEFAULT_REGION": "us-east-1",
        "ACCESS_KEY_ID": "root",
        "SECRET_ACCESS_KEY": "root",
    }
    for variable, value in variables.items():
        monkeypatch.setenv(f"AWS_{variable}", value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    root = boto3.Session()
    root.client("s3").create_bucket(Bucket=name)
    (users := root.client("iam")).create_user(UserName=name)
    users.put_user_policy(UserName=name, PolicyName="archive", PolicyDocument=policy(name))
    key = users.create_access_key(UserName=name)["AccessKey"]
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", key["AccessKeyId"])
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", key["SecretAccessKey"])
    monkeypatch.setattr(settings, "INITIAL_NO_AUTH_ACTION_COUNT", 0)  # policies count from here on
    s3fs.S3FileSystem.clear_instance_cache()
    yield name
    server.stop()


@pytest.mark.parametrize("cache", ["", "filecache::"])
async def test_a_table_goes_to_s3_and_is_served_from_there(bucket, start_worker, jobs, store, cache):
    url, user = f"{cache}s3://{bucket}/facedown", boto3.Session().client("s3")
    with pytest.raises(ClientError, match="AccessDenied"):
        user.create_bucket(Bucket=bucket)
    api = await announced_worker(start_worker, store, url)
    table = await short_game(api, bots=2)

    await jobs(url)

    assert stages(store, table) == ["dropped"]
    assert verdict_of(await export(await start_worker(archive=url), table, ADMIN_TOKEN)).status == "passed"
    servers, archive = api.worker.host.rooms.log.servers, Archive(url)
    assert [each async for each in check_archive(servers, archive)] == [(table.id, "")]
    user.put_object(Bucket=bucket, Key=f"facedown/{path_of(table.id)}", Body=b"rubbish")
    assert [each async for each in check_archive(servers, archive)] == [(table.id, "its record is corrupt")]
    for _ in "first", "again":
        await archive.remove(table.id)
    assert await archive.table_ids() == []
