"""The shapes that code generators write, beyond any small fixed-size table, compile and give the right answers."""
import os
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, f"{os.environ['ROOT']}/tests")
from harness.shapes import SHAPES  # noqa: E402

for name, shape in SHAPES.items():
    Path(f"{name}.c").write_text(shape.source(max(shape.size // 50, 300)))
    for options in (["-O0", "-Wall", "-Wno-unused-label", "-Werror"], ["-O2", "-g"]):
        subprocess.run([os.environ["HONE"], *options, f"{name}.c", "-o", name], check=True)
        subprocess.run([f"./{name}"], check=True)
