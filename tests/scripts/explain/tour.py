"""The commands of docs/tour.md and docs/explain.md print what those pages show, spacing aside; `...` is any text."""
# first compiler only
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(os.environ["ROOT"])
ENVIRONMENT = {**os.environ, "PATH": f"{Path(os.environ['HONE']).parent}:{os.environ['PATH']}"}


def squeezed(text: str) -> str:
    return "".join(" ".join(line.split()) + "\n" for line in text.splitlines() if line.strip())


def check(command: str, shown: str) -> None:
    done = subprocess.run(command, shell=True, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True)
    pattern = "".join(r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
                      for line in squeezed(shown).splitlines())
    assert done.returncode == 0 and re.fullmatch(pattern, squeezed(done.stdout)), f"$ {command}\n{done.stdout}"


Path("examples").symlink_to(ROOT / "examples")
for page in ("tour.md", "explain.md"):
    blocks = re.findall(r"(?ms)^```(c|console)\n(.*?)^```", (ROOT / "docs" / page).read_text())
    assert blocks
    for kind, text in blocks:
        if kind == "c":
            Path(text.split()[1]).write_text(text)
        else:
            for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
                check(command, shown)
