#!/bin/bash
# Calls between hone's and gcc's code on a few hundred random signatures. `make abi` tries many more.
exec "$ROOT/tests/abi" --cc "$HONE" 1-4
