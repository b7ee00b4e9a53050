#!/usr/bin/env bash
# Publishes a model that has a privacy guarantee, and prints a partner's token, good for 30 days.
# The token may sample every published model.
#   share.sh MODEL_ID PARTNER
set -euo pipefail
# shellcheck source=clients/curl/api.sh
source "$(dirname "$0")/api.sh"

partner=${2:?usage: share.sh MODEL_ID PARTNER}
api "models/$1/publish" -d '{}' >/dev/null
api tokens -d "$(jq -n --arg name "$partner" '{role: "consumer", $name, expires_in: 2592000}')" |
    jq -r .token
