"""The page of --explain works in Chromium, by mouse and by keyboard, and shows hostile source as text."""
# first compiler only
import os
import subprocess
from pathlib import Path

from _browser import chromium

HONE = os.environ["HONE"]
EXAMPLE = f"{os.environ['ROOT']}/examples/explain.c"
HOSTILE = "</script><img src=x onerror=\"document.title='broken'\"><!--<script> \\ \u2028 &amp;"

subprocess.run([HONE, "--explain=report.html", "--time", EXAMPLE], check=True)
subprocess.run([HONE, "--explain=plain.html", EXAMPLE], check=True, env={"PATH": "/nowhere"})
Path("<b>.c").write_bytes(f"int f(int x) {{\r\n  return x + 1; /* {HOSTILE} */\r\n".encode() + b"} // caf\xe9")
subprocess.run([HONE, "--explain=hostile.html", "<b>.c"], check=True)

with chromium() as browser:
    browser.open("report.html", "count_digits")
    assert browser.texts("h1") == ["count_digits"]
    assert any("division by a constant" in note for note in browser.texts("#source .note.done"))
    browser.point_at("#source-3")
    assert any("(%rbp)" in line for line in browser.texts("#left .lit"))
    assert any("mul" in line for line in browser.texts("#right .lit"))
    browser.point_at("#left .row[data-mark='21']")
    assert ["digits++;"] == [line.strip() for line in browser.texts("#source .lit")]

    # The keyboard alone reaches a function, a line, and each view.
    browser.press("/", "b", "r", "i", "enter", "tab", "tab", "down", "down", "down")
    assert browser.texts("h1") == ["brighten"]
    assert "for (int i" in browser.texts("#source .current")[0] and browser.texts("#right .lit")
    browser.evaluate("document.getElementById('code-tab').focus()")
    browser.press("right", "tab", "tab", "down")
    assert browser.texts("#changes .removed") and not browser.evaluate("document.getElementById('passes').hidden")
    assert any(step.startswith("inline-calls") for step in browser.texts("#steps option"))
    browser.point_at("#graph-tab", clicks=True)
    assert browser.texts("svg .loop") and browser.texts("svg .edge.hot")
    assert len(browser.texts("svg .block")) == len(browser.texts("#blocks .label"))
    browser.point_at("svg .block")
    assert browser.texts("#blocks .lit")[0] == "b1:"
    browser.press("right")
    assert "All levels print the same" in browser.texts("#timings")[0]

    colors = set()
    for scheme in ("light", "dark"):
        browser.prefer(scheme)
        colors.add(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(colors) == 2

    browser.open("plain.html", "count_digits")
    browser.point_at("#graph-tab", clicks=True)
    assert "graphviz" in browser.texts("#drawing p")[0]
    assert any("b1 \u2192" in row for row in browser.texts("#drawing .row"))

    browser.open("hostile.html")
    assert HOSTILE in browser.texts("#source-1")[0] and browser.texts("#place") == ["<b>.c:1"]
    assert not browser.texts("img, b") and browser.evaluate("document.title").startswith("f ")
    assert browser.evaluate("performance.getEntriesByType('resource').length") == 0
    assert not browser.errors()
