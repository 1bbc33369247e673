# Calls between hone's and gcc's code on a few hundred random signatures. `make abi` tries many more.
# shellcheck shell=bash
exec "$ROOT/tests/abi" --cc "$HONE" 1-4
