"""What -fopt-info says about loops."""
import os
import subprocess
from pathlib import Path

SOURCE = """\
void spread(int *out, const int *p, int n) {
    for (int i = 0; i < n; i++) {
        int step = *p;
        out[i] += step;
    }
}
void total(long *restrict sum, const long *a, const long *scale, int n) {
    for (int i = 0; i < n; i++)
        *sum += a[i] * *scale;
}
void clear(char *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] = 0;
}
"""

EXPECTED = [
    (3, "missed: load of *p stays in the loop: the store to *out at line 4 may change it; `restrict` would allow it"),
    (9, "optimized: load of *scale moved out of the loop"),
    (9, "optimized: *sum is kept in a register, and stored after the loop"),
    (8, "optimized: loop unrolled 4 times"),
    (13, "optimized: loop replaced by memset"),
]

Path("a.c").write_text(SOURCE)
subprocess.run([os.environ["HONE"], "-O2", "-c", "-fopt-info-all=remarks", "a.c"], check=True)
remarks = Path("remarks").read_text().splitlines()
for line, text in EXPECTED:
    assert any(each.startswith(f"a.c:{line}:") and each.endswith(text) for each in remarks), (text, remarks)
