# shellcheck shell=bash
# Sourced by scripts that drive a private daemon with curl.

# shellcheck source=clients/curl/api.sh
source "$(dirname "${BASH_SOURCE[0]}")/../clients/curl/api.sh"

# start_daemon FOLDER_OF_PROGRAMS: it stops, and its state goes, when the script ends.
start_daemon() {
    state=$(mktemp -d)
    "$1/graphrnnd" --state-dir "$state/daemon" --listen 127.0.0.1:0 2>"$state/log" &
    daemon=$!
    trap 'kill "$daemon" 2>/dev/null || true; wait; rm -rf "$state"' EXIT
    until GRAPHRNN_URL=$(grep -os -m1 'http://127.0.0.1:[0-9]*' "$state/log"); do
        kill -0 "$daemon" 2>/dev/null || { cat "$state/log" >&2; exit 1; }
        sleep 0.1
    done
    GRAPHRNN_TOKEN_FILE=$state/daemon/admin.token
}
