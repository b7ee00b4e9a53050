#!/usr/bin/env bash
# Draws graphs into a new CSV file, and prints the sample with its scores.
#   sample.sh MODEL_ID OUTPUT [COUNT]
set -euo pipefail
# shellcheck source=clients/curl/api.sh
source "$(dirname "$0")/api.sh"

output=${2:?usage: sample.sh MODEL_ID OUTPUT [COUNT]}
[[ ! -e $output ]] || { echo "Error: $output exists" >&2; exit 1; }
sample=$(api "models/$1/samples" -H 'Prefer: return=minimal' -d "{\"count\": ${3:-1}}")
download "samples/$(jq -r .id <<<"$sample")/graphs?format=csv" "$output"
jq . <<<"$sample"
