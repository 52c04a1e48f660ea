"""Time a built site's search in Chromium, and weigh what it loads before its first results.

Each query starts from a newly opened front page with an empty browser cache. A time runs from the Enter key
until the results are whole: ranked, counted and quoted. A weight is the uncompressed size of every file asked
for until the first results show, the page included. The exit status is 1 if a limit is passed.
"""

import argparse
import random
import shutil
import statistics
import sys
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

from measuring import print_heading, print_row
from playwright.sync_api import Browser, sync_playwright

from taxogen.publish.serve import make_server
from taxogen.taxonomy import store

MILLISECONDS = 300
BYTES = 1_000_000
HARD = [
    "the",
    "of the",
    "how to test",
    '"how to test"',
    "open source",
    "SQL queries",
    "dont",
    "to be or not to be",
    '"at the end of the day"',
    "what is the best way to learn a new programming language",
    "a",
    "co",
    "kuberne",
    "zzyzx",
]
# Gives the milliseconds until the first and the whole results, and the scripts asked for before the first.
SEARCH = """(query) => new Promise((resolve) => {
  const [form, panel] = [document.querySelector("form[role=search]"), document.getElementById("results")];
  const asked = [];
  let first;
  new MutationObserver((changes) => {
    if (!first) asked.push(...changes.flatMap(({ addedNodes }) => [...addedNodes].map(({ src }) => src)));
  }).observe(document.head, { childList: true });
  new MutationObserver(() => {
    const isWhole = panel.ariaBusy === "false";
    if (isWhole || panel.querySelector("li")) first ??= performance.now() - start;
    if (isWhole) resolve([first, performance.now() - start, asked.filter(Boolean)]);
  }).observe(panel, { subtree: true, childList: true, attributes: true });
  form.elements.q.value = query;
  const start = performance.now();
  form.requestSubmit();
})"""


def measure(browser: Browser, site: Path, top: str, query: str) -> tuple[float, float, int, str]:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{top}index.html")
        linked = page.eval_on_selector_all("script[src], link[href]", "all => all.map(e => e.src ?? e.href)")
        first, whole, asked = page.evaluate(SEARCH, query)
        names = [urlsplit(url.removeprefix(top)).path for url in [*linked, *asked] if url.startswith(top)]
        weight = sum((site / name).stat().st_size for name in {"index.html", *names})
        return first, whole, weight, page.get_by_role("status").inner_text()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument(
        "--terms", type=int, default=16, help="how many of the site's terms to search for too"
    )
    parser.add_argument("--repeats", type=int, default=3, help="each time is the median of this many")
    parser.add_argument("--served", action="store_true", help="from 127.0.0.1, not from disk")
    options = parser.parse_args()
    site = options.site.resolve()
    terms = sorted(term for category in store.load(site).root.walk() for term in category.terms)
    queries = [*HARD, *random.Random(0).sample(terms, min(options.terms, len(terms)))]
    rows = []
    with make_server(site, 0) as server, sync_playwright() as playwright:
        Thread(target=server.serve_forever, daemon=True).start()
        top = "http://{}:{}/".format(*server.server_address) if options.served else f"{site.as_uri()}/"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print_heading("Query", "First results, ms", "Whole results, ms", "KB", "Found")
        for query in queries:
            runs = [measure(browser, site, top, query) for _ in range(options.repeats)]
            first, whole = (statistics.median(run[column] for run in runs) for column in (0, 1))
            weight = max(run[2] for run in runs)
            print_row(query, f"{first:.0f}", f"{whole:.0f}", f"{weight / 1000:.0f}", runs[0][3])
            rows.append((first, whole, weight))
        server.shutdown()
    firsts, wholes, weights = zip(*rows, strict=True)
    print()
    for label, times in [("first results", firsts), ("whole results", wholes)]:
        print(f"{label}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"heaviest: {max(weights) / 1000:.0f} KB")
    if max(firsts) > MILLISECONDS or max(weights) > BYTES:
        sys.exit(f"First results should take at most {MILLISECONDS} ms and {BYTES // 1000:,} KB.")


if __name__ == "__main__":
    main()
