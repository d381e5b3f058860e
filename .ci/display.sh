# A virtual display, and ways to wait on it. Scripts source this, and keep the process that they watch in `app`.
work=$(mktemp -d)
server= app=
trap 'kill $app $server 2>/dev/null || true; wait; rm -rf "$work"' EXIT
export XDG_STATE_HOME=$work LIBGL_ALWAYS_SOFTWARE=1
unset WAYLAND_DISPLAY WAYLAND_SOCKET

fail() {
    echo "${0##*/}: $1" >&2
    cat "$work"/*.log >&2
    exit 1
}

# Tries a command until it succeeds. The limit is there only so that a failure ends.
await() {
    local what=$1 limit=$((SECONDS + 180))
    shift
    until "$@"; do
        [ -z "$app" ] || kill -0 "$app" 2>/dev/null || fail "fulcrum ended before $what"
        [ $SECONDS -lt $limit ] || fail "gave up waiting until $what"
        sleep 0.1
    done
    echo "ok: $what"
}

find_window() {
    window=$(xdotool search --onlyvisible --name "$1" 2>/dev/null | head -n 1) && [ -n "$window" ]
}

has_ended() {
    ! kill -0 "$app" 2>/dev/null
}

close_with() {
    xdotool key "$1"
    await "$1 has closed it" has_ended
    wait "$app" || fail "fulcrum ended with status $?"
    app=
}

Xvfb -displayfd 3 -screen 0 1400x900x24 -nolisten tcp -noreset 3>"$work/display" 2>"$work/xvfb.log" &
server=$!
await "the display is up" test -s "$work/display"
DISPLAY=:$(cat "$work/display")
export DISPLAY
