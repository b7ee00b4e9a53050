"""Tokens, and the audit log."""

import sqlite3
from contextlib import closing

from harness import wait_until
from recipes import ASYNC, BASELINE, ENDLESS, all_written, make_grids, queue


def test_a_secret_is_shown_once_and_never_stored(daemon):
    fields, key = {"role": "owner", "name": "Ada"}, {"Idempotency-Key": "once"}
    token = daemon.request("POST", "/v1/tokens", fields, key).expect(201)
    secret = token.pop("token")
    assert daemon.request("POST", "/v1/tokens", fields, key).expect(201) == token
    assert daemon.get("/v1/tokens")["data"][1:] == [token]
    written = all_written(daemon)
    assert secret.encode() not in written and written.count(daemon.token.encode()) == 1
    for fields in ({}, {"role": "anyone"}):
        assert daemon.request("POST", "/v1/tokens", fields).error(400)["param"] == "role"
    daemon.stop()
    daemon.start().token = secret
    assert daemon.get("/v1/system")["role"] == "owner"


def test_a_token_expires(daemon):
    brief, lasting = (daemon.with_role("owner", expires_in=seconds) for seconds in (1, 3600))
    wait_until(lambda: brief.request("GET", "/v1/system").status != 200, "the expiry")
    assert "expired" in brief.request("GET", "/v1/system").error(401)["message"]
    assert lasting.get("/v1/system")


def test_revoking_a_token_also_ends_its_open_requests(daemon):
    owner = daemon.with_role("owner")
    job = queue(owner, make_grids(owner), **ENDLESS)
    token = daemon.get(f"/v1/jobs/{job}")["created_by"]
    with closing(owner.connect()) as poll, closing(owner.connect()) as upload:
        poll.request("GET", f"/v1/jobs/{job}?wait=1000", headers=owner.headers())
        upload.request("POST", "/v1/datasets", b"1 2", owner.headers({"Content-Length": "4"}))
        owner.get("/v1/system")
        assert daemon.delete(f"/v1/tokens/{token}")["revoked_at"]
        upload.send(b"\n")
        assert poll.getresponse().status == upload.getresponse().status == 401
    assert "revoked" in owner.request("GET", "/v1/system").error(401)["message"]


def test_a_lost_admin_token_is_replaced_by_removing_its_file(daemon):
    old, owner = daemon.token, daemon.with_role("owner").token
    for is_revoked in (False, True):
        if is_revoked:
            daemon.delete(f"/v1/tokens/{daemon.get('/v1/tokens')['data'][-1]['id']}")
            daemon.stop()
            assert daemon.start().request("GET", "/v1/system").error(401)
            assert "remove the file" in daemon.log
        daemon.stop()
        (daemon.state / "admin.token").unlink()
        assert daemon.start().get("/v1/system")["role"] == "admin"
    for token, status in [(old, 401), (owner, 200)]:
        reply = daemon.request("GET", "/v1/system", headers={"Authorization": f"Bearer {token}"})
        assert reply.status == status


def test_the_audit_log_says_who_did_what_and_outlives_it(daemon):
    owner = daemon.with_role("owner", name="Ada")
    dataset = owner.request("POST", "/v1/datasets?name=a.txt", b"1 2\n2 3\n").expect(201)["id"]
    job = owner.train(dataset, **BASELINE)
    model, fields = job["model_id"], {"copies": "allow", "score": False}
    sampling = owner.request("POST", f"/v1/models/{model}/samples", fields, ASYNC).expect(202)["id"]
    sample = owner.wait(sampling)["sample_id"]
    for path in (f"datasets/{dataset}/graphs", f"models/{model}/file", f"samples/{sample}/graphs"):
        owner.download(f"/v1/{path}")
    assert owner.request("POST", "/v1/datasets", b"1\n").error(422)
    deleted = owner.delete(f"/v1/datasets/{dataset}?cascade=true")["deleted"]

    entries = daemon.get(f"/v1/audit?token_id={job['created_by']}")["data"]
    assert [(entry["action"], entry["item_id"]) for entry in entries] == [
        ("upload", dataset),
        ("queue", job["id"]),
        ("train", model),
        ("queue", sampling),
        ("sample", sample),
        *[("download", item) for item in (dataset, model, sample)],
        ("delete", dataset),
    ]
    assert {(entry["token_name"], entry["role"]) for entry in entries} == {("Ada", "owner")}
    assert entries[0]["details"]["name"] == "a.txt" and entries[-1]["details"]["deleted"] == deleted
    about = daemon.get(f"/v1/audit?item_id={sample}")["data"]
    assert [entry["action"] for entry in about] == ["sample", "download", "delete"]
    page = daemon.get(f"/v1/audit?action=download&limit=1&after={entries[5]['id']}")
    assert page == {"data": [entries[6]], "has_more": True}


def test_what_cannot_be_logged_is_not_done(daemon):
    dataset = make_grids(daemon)
    with closing(sqlite3.connect(daemon.state / "graphrnnd.db")) as database:
        database.execute(
            "CREATE TRIGGER broken BEFORE INSERT ON audit BEGIN SELECT raise(ABORT, 'no'); END"
        )
    for method, path, body in [
        ("POST", "datasets", b"1 2\n"),
        ("POST", "tokens", {"role": "admin"}),
        ("GET", f"datasets/{dataset}/graphs", None),
        ("DELETE", f"datasets/{dataset}", None),
    ]:
        assert daemon.request(method, f"/v1/{path}", body).error(500)
    assert [item["id"] for item in daemon.get("/v1/datasets")["data"]] == [dataset]
    assert len(daemon.get("/v1/tokens")["data"]) == 1
