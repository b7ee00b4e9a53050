#!/usr/bin/env bash
# Learns from a file of graphs, and prints the model's id.
#   train.sh FILE ['{"privacy": {"epsilon": 1}}']
set -euo pipefail
# shellcheck source=clients/curl/api.sh
source "$(dirname "$0")/api.sh"

dataset=$(upload "${1:?usage: train.sh FILE [FIELDS_AS_JSON]}")
fields=$(jq --argjson more "${2:-null}" '{dataset_id: .id} + $more' <<<"$dataset")
train "$fields" | jq -r .model_id
