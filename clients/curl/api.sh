# shellcheck shell=bash
# Sourced by scripts that drive a daemon with curl and jq. GRAPHRNN_URL and GRAPHRNN_TOKEN_FILE name
# the daemon and the token.

# request PATH [CURL_ARGUMENTS]. The token goes through a pipe, so no process list shows it.
request() {
    local url=${GRAPHRNN_URL:?set it, as in http://127.0.0.1:8470} token
    token=$(<"${GRAPHRNN_TOKEN_FILE:?set it, as in graphrnnd-state/admin.token}") || return
    no_proxy=127.0.0.1,localhost,::1,${no_proxy:-} curl -sS \
        -H @<(printf 'Authorization: Bearer %s\n' "$token") "$url/v1/$1" "${@:2}"
}

# api PATH [CURL_ARGUMENTS]: prints the answer, or fails with the daemon's message.
api() {
    local answer
    answer=$(request "$@" --fail-with-body) ||
        { jq -r '"Error: " + .error.message' <<<"$answer" >&2; return 1; }
    printf '%s\n' "$answer"
}

# upload FILE: prints the dataset.
upload() {
    api "datasets?name=$(jq -rn --arg name "${1##*/}" '$name | @uri')" -X POST -T - <"$1"
}

# download PATH FILE: the file appears whole or not at all.
download() {
    local partial
    partial=$(mktemp -- "$2.XXXXXX") || return
    request "$1" --fail >"$partial" || { rm -- "$partial"; return 1; }
    mv -- "$partial" "$2"
}

# train JSON: shows the progress, and prints the job once it has succeeded.
train() {
    local job
    job=$(api jobs -d "$1") || return
    while [[ $(jq -r .status <<<"$job") =~ ^(queued|running)$ ]]; do
        job=$(api "jobs/$(jq -r .id <<<"$job")?wait=5") || return
        jq -r '"Training on \(.device // "..."): \(.progress * 100 | floor)%"' <<<"$job" >&2
    done
    jq -e 'select(.status == "succeeded")' <<<"$job" ||
        { jq -r '"Error: " + (.error.message // .status)' <<<"$job" >&2; return 1; }
}
