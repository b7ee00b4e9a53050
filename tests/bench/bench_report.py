"""The privacy report's verdicts on copies, on independent graphs and on trained models."""

from __future__ import annotations

from typing import Any

from bench_rig import Rig, Table, duration, timed
from copies import DISGUISES, disguise, download, upload

SOURCES = {
    "protein": "collections/protein.train.s6",
    "facebook": "networks/facebook_combined.txt.gz",
}
CHECKS = [
    "exact copies",
    "near copies",
    "1 hop",
    "2 hops",
    "largest degrees",
    "membership",
    "resemblance",
]

# Of a network's rare 2-hop fingerprints, no more may reappear than chance gives, plus this.
MOST_EXCESS = 0.01


def describe(check: Any) -> str:
    if check["value"] is None or check["chance"] is None:
        return ""
    text = f"{check['value']:.3f} ({check['chance']:.3f})"
    return f"{text}, fails" if check["verdict"] == "fail" else text


def add_row(rig: Rig, table: Table, title: str, wanted: str, path: str, **fields: object) -> None:
    seconds, report = timed(rig.daemon.post, path, seed=1, **fields)
    cells = [describe(check) for check in report["checks"]]
    if report["kind"] == "network" and report["model_id"]:
        at = CHECKS.index("2 hops")
        excess = report["checks"][at]["value"] - report["checks"][at]["chance"]
        cells[at] = table.judge(cells[at], excess <= MOST_EXCESS, f"chance + {MOST_EXCESS}")
    verdict = table.judge(report["verdict"], report["verdict"] == wanted, wanted)
    table.row(title, verdict, *cells, duration(seconds))


def add_graphs(rig: Rig, table: Table, title: str, wanted: str, graphs: str, real: str) -> None:
    add_row(rig, table, title, wanted, "/v1/reports", dataset_id=graphs, reference_dataset_id=real)


def add_model(rig: Rig, table: Table, title: str, wanted: str, real: str, **job: object) -> None:
    model = rig.daemon.train(real, seed=1, **job)["model_id"]
    add_row(rig, table, title, wanted, f"/v1/models/{model}/privacy-report")


def report(rig: Rig) -> Table:
    """Chance is in brackets."""
    table = Table("judged", "verdict", *CHECKS, "time")
    for name in rig.chosen(SOURCES):
        real = rig.upload(rig.path(SOURCES[name]))
        for how in DISGUISES:
            add_graphs(rig, table, f"{name}, {how}", "fail", disguise(rig.daemon, real, how), real)
        if name == "protein":
            test = rig.upload(rig.path("collections/protein.test.s6"))
            add_graphs(rig, table, "protein, the test set", "pass", test, real)
            few = upload(rig.daemon, download(rig.daemon, real)[:60])
            add_model(rig, table, "protein, overfitted", "fail", few, holdout=0.6, updates=4000)
        add_model(rig, table, f"{name}, the default model", "pass", real)
    for name in rig.chosen(["social"]):
        real, other = (
            rig.daemon.post("/v1/datasets/generate", family=name, count=1, nodes=20000, seed=seed)
            for seed in (1, 2)
        )
        add_graphs(rig, table, "social, independent", "pass", other["id"], real["id"])
    return table
