"""The scripts in clients/curl."""

import json
import subprocess

from client_rig import ROOT, environment, write_network


def run(settings, name, *arguments, status=0):
    command = [ROOT / "clients" / "curl" / name, *arguments]
    done = subprocess.run(command, env=settings, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout.strip()


def test_an_owner_trains_and_shares_and_a_partner_samples(daemon, tmp_path):
    owner, output = environment(daemon), tmp_path / "out.csv"
    fields = json.dumps({"updates": 1, "privacy": {"epsilon": 3}})
    model = run(owner, "train.sh", write_network(tmp_path / "a & b.csv"), fields)
    (tmp_path / "token").write_text(run(owner, "share.sh", model, 'Acme "$(x)"'))
    partner = environment(daemon, GRAPHRNN_TOKEN_FILE=tmp_path / "token")

    assert "Error: " in run(partner, "sample.sh", "model_0", output, status=1)
    sample = json.loads(run(partner, "sample.sh", model, output))
    assert sample["privacy"]["epsilon"] == 3
    assert output.read_bytes() == daemon.download(f"/v1/samples/{sample['id']}/graphs?format=csv")
    assert "exists" in run(partner, "sample.sh", model, output, status=1)
    assert daemon.get("/v1/tokens")["data"][-1]["name"] == 'Acme "$(x)"'
