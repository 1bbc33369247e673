#!/bin/bash
# distcc spreads a build over two servers on loopback, and the objects are those of a local build.
# first compiler only
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

write_sources
# Started by root, distccd turns into a user who may not be able to read the checkout.
mkdir bin state
cp -r "$HONE" "$(dirname "$HONE")/include" bin
echo "$PWD/bin/hone" > allowed
chmod -R a+rX .
export DISTCC_DIR=$PWD/state DISTCC_FALLBACK=0 DISTCC_CMDLIST=$PWD/allowed

servers=()
trap 'kill "${servers[@]}"' EXIT
start_server() {
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    distccd --daemon --no-detach --jobs 1 --listen 127.0.0.1 --allow 127.0.0.1 --port "$port" --log-stderr \
        --log-level info > "$1" 2>&1 &
    servers+=($!)
    until grep -qs 'listening on' "$1"; do
        kill -0 $!
        sleep 0.05
    done
}

for name in main answer; do
    start_server $name.log
    DISTCC_HOSTS=127.0.0.1:$port distcc "$PWD/bin/hone" -O2 -Wall -c $name.c -o $name.o
    "$HONE" -O2 -Wall -c $name.c -o local.o
    cmp $name.o local.o
done
"$HONE" main.o answer.o
equal 42 "$(./a.out)"
