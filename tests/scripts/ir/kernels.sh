#!/bin/bash
# Random loops and switches give the same results at every level. `make fuzz` tries many more.
exec "$ROOT/tests/kernels" --cc "$HONE" 1-15
