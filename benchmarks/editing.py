"""Time the editor in Chromium, on a copy of an archive or on a table of calls.

An edit is timed from the last click or key until its result is drawn. It is then undone, so that every edit
meets the same directory. Publish is timed until the page says that the site is up to date.
"""

import argparse
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from measuring import print_heading, print_row
from playwright.sync_api import Page, sync_playwright
from serving import serving

import taxogen
from taxogen.taxonomy.model import OTHER_ID, Taxonomy

PATIENCE = 600_000  # milliseconds
ON_A_CATEGORY = "rename", "describe", "create", "move", "merge", "hide"
ON_ITS_ITEMS = "split", "move_terms", "block", "respell", "refile", "refile_stories", "retitle", "withhold"
ON_A_RECORDING = ("withhold_passage",)
# `window.drawn` will give the milliseconds from the last click or key until the next message is drawn.
WATCH = """() => {
  let start;
  for (const name of ["click", "keydown"]) addEventListener(name, (event) => (start = event.timeStamp), true);
  const toast = document.getElementById("toast");
  window.drawn = new Promise((resolve, reject) => new MutationObserver(() => {
    if (toast.matches(".grave")) reject(new Error(toast.textContent));
    if (toast.textContent) requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  }).observe(toast, { childList: true }));
}"""


def timed(page: Page, act: Callable[[], object]) -> float:
    page.evaluate(WATCH)
    act()
    return page.evaluate("window.drawn")


def edit(page: Page, action: str, text: str, other: str) -> float:
    """Press the page's first button for `action`. Any question gets `text`, or the `other` category."""
    button = page.locator(f"#panel [data-action={action}]").first
    if button.is_disabled():  # it acts on what is ticked
        page.locator(f"section:has([data-action={action}]) .items input, #transcript input").first.check()
    if not (asks := button.get_attribute("data-ask")):
        return timed(page, button.click)
    button.click()
    page.locator("#answer").fill(text if asks == "text" else other)
    return timed(page, lambda: page.keyboard.press("Enter"))


def measure(page: Page, address: str, site: Taxonomy, rounds: int) -> Iterator[tuple[str, float]]:
    """Each step, and its milliseconds."""

    def show(**view: str) -> None:
        page.goto("about:blank")
        page.goto(f"{address}#{urlencode(view)}")
        page.wait_for_selector("[role=treeitem]:focus")

    leaves = [c for c in site.root.walk() if not c.children and c.id != OTHER_ID]
    leaves.sort(key=lambda c: (len(c.terms) < 2 or not c.recordings, -len(c.recordings), -c.volume))
    for one, other in pairwise(leaves[: rounds + 1]):
        steps = [({"category": one.id}, action) for action in ON_A_CATEGORY + ON_ITS_ITEMS]
        steps += [({"recording": id}, action) for id in one.recordings[:1] for action in ON_A_RECORDING]
        show(category=one.id)
        offered = page.eval_on_selector_all("[data-action]", "all => all.map(e => e.dataset.action)")
        for view, action in steps:
            if action in offered or action in ON_A_RECORDING:
                show(**view)
                yield action, edit(page, action, "Something new", other.name)
                yield "undo", timed(page, page.get_by_role("button", name="Undo").click)
    for number, one in enumerate(leaves[:rounds]):
        show(category=one.id)
        edit(page, "rename", f"Published {number}", "")
        start = time.perf_counter()
        page.keyboard.press("p")
        page.wait_for_function("() => document.querySelector('.state').textContent.includes('up to date')")
        yield "Publish after a rename", 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, metavar="FOLDER|FILE")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="each edits another category")
    args = parser.parse_args()
    times = defaultdict(list)
    with TemporaryDirectory() as temporary, sync_playwright() as playwright:
        source, copy, output = args.source, Path(temporary, "archive"), Path(temporary, "out")
        if source.is_dir():  # the edits are saved in it
            source = shutil.copytree(source, copy, copy_function=shutil.copyfile)
            copy.chmod(0o700)
        options = "-o", output, "--cache-dir", Path(temporary, "cache"), "--no-open", "--quiet"
        with serving(["edit", source, *options]) as address:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(PATIENCE)
            site = taxogen.load(output if source.is_dir() else output / "site")
            for step, milliseconds in measure(page, address, site, args.rounds):
                times[step].append(milliseconds)
    print_heading("Step", "Median, ms", "Slowest, ms")
    for step, taken in times.items():
        print_row(step, f"{median(taken):,.0f}", f"{max(taken):,.0f}")


if __name__ == "__main__":
    main()
