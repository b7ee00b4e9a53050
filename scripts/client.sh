# shellcheck shell=bash
# Sourced by scripts that drive a private daemon with curl.

# start_daemon FOLDER_OF_PROGRAMS: it stops, and its state goes, when the script ends.
start_daemon() {
    state=$(mktemp -d)
    "$1/graphrnnd" --state-dir "$state/daemon" --listen 127.0.0.1:0 2>"$state/log" &
    daemon=$!
    trap 'kill "$daemon" 2>/dev/null || true; wait; rm -rf "$state"' EXIT
    until url=$(grep -os -m1 'http://127.0.0.1:[0-9]*' "$state/log"); do
        kill -0 "$daemon" 2>/dev/null || { cat "$state/log" >&2; exit 1; }
        sleep 0.1
    done
    # From a file, so that the token shows in no process's arguments.
    echo "Authorization: Bearer $(<"$state/daemon/admin.token")" >"$state/header"
}

# api PATH [CURL_ARGUMENTS]: prints the answer, or fails with the daemon's message.
api() {
    local answer
    answer=$(curl -sS --noproxy '*' --fail-with-body -H "@$state/header" "$url/v1/$1" "${@:2}") ||
        { jq -r '"Error: " + .error.message' <<<"$answer" >&2; return 1; }
    printf '%s\n' "$answer"
}

# upload FILE: prints the dataset.
upload() {
    api "datasets?name=$(jq -rn --arg name "${1##*/}" '$name | @uri')" -X POST -T - <"$1"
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
        { jq -r '"Error: " + .error.message' <<<"$job" >&2; return 1; }
}
