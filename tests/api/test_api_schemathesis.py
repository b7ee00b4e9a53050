"""Requests generated from the served specification, and their answers checked against it.

GRNN_EXAMPLES sets how many valid requests each operation gets, and adds as many invalid ones.
"""

import os

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from recipes import make_grids, make_model
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    negative_data_rejection,
    response_schema_conformance,
    status_code_conformance,
)

EXAMPLES = int(os.environ.get("GRNN_EXAMPLES", 3))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
    negative_data_rejection,
]


def make_items(daemon):
    """A real id for each collection, since a generated one would only ever get 404."""
    model = daemon.get(f"/v1/models/{make_model(daemon)}")
    return {
        "datasets": model["dataset_id"],
        "jobs": model["job_id"],
        "models": model["id"],
        "samples": daemon.sample(model["id"], seed=1)["id"],
        "reports": daemon.post(f"/v1/models/{model['id']}/privacy-report", seed=1)["id"],
        "tokens": daemon.post("/v1/tokens", role="consumer")["id"],
        "dataset_id": make_grids(daemon, seed=2),
        "reference_dataset_id": model["dataset_id"],
    }


def aim_at(items, case):
    """Puts real ids in, but not over a value that is meant to be refused."""
    if "{id}" in case.path:
        case.path_parameters["id"] = items[case.path.split("/")[2]]
    if isinstance(case.body, dict):
        for name in ("dataset_id", "reference_dataset_id"):
            if isinstance(case.body.get(name), str) and len(case.body[name]) < 100:
                case.body[name] = items[name]


def exercise(operation, mode, items, session):
    """Returns the statuses that it saw."""
    statuses = set()

    @seed(1)
    @settings(
        max_examples=EXAMPLES,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode))
    def send(case):
        aim_at(items, case)
        headers = {"Authorization": session.headers["Authorization"]}
        if not statuses:
            headers["Prefer"] = "respond-async"  # which no generated header would say
        reply = case.call_and_validate(session=session, headers=headers, checks=CHECKS, timeout=120)
        statuses.add(reply.status_code)

    send()
    return statuses


def test_the_daemon_keeps_to_its_specification(start_daemon):
    daemon = start_daemon(max_edges=3000)
    items = make_items(daemon)
    daemon.stop()
    daemon.options["launcher"] = "false"  # so that no generated job trains
    daemon.start()
    schema = schemathesis.openapi.from_dict(daemon.get("/v1/openapi.json"))
    schema.validate()
    schema.config.update(base_url=f"http://127.0.0.1:{daemon.port}")
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 30
    with requests.Session() as session:
        session.trust_env = False
        session.headers.update(daemon.headers())
        statuses = set()
        for operation in sorted(operations, key=lambda one: one.method == "delete"):
            statuses |= exercise(operation, GenerationMode.POSITIVE, items, session)
            if "GRNN_EXAMPLES" in os.environ and (operation.body or operation.query):
                statuses |= exercise(operation, GenerationMode.NEGATIVE, items, session)
    assert statuses >= {200, 201, 202}
