"""What the report adds to a green run, and how the page keeps up with a large red one.

The page is timed in Chromium, if that is on PATH: 1,000 shots of which 100 fail, beside a tenth.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measure import GOLDPANE, cost_of, race
from playwright.sync_api import Browser, sync_playwright
from shots import write_project

from goldpane.image.codec import encode_png, read_pixels

# The command with the report's modules neither imported nor called.
WITHOUT_REPORT = (
    sys.executable,
    "-c",
    "import sys, types; from goldpane.cli import main;"
    "sys.modules['goldpane.report.publish'] = types.SimpleNamespace(publish=id); main()",
)
STEP_THROUGH = """async (steps) => {
    const started = performance.now();
    for (let step = 0; step < steps; step++) {
        const old = document.querySelector("canvas");
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "j", bubbles: true }));
        do await new Promise(requestAnimationFrame);
        while (document.querySelector("canvas") === old);
    }
    return (performance.now() - started) / steps;
}"""


def on_a_green_run(folder: Path) -> None:
    for options in (["test"], ["test", "--changed"]):
        commands = {"with": GOLDPANE, "without": WITHOUT_REPORT}
        costs = race({name: ([*start, *options], folder) for name, start in commands.items()}, 9)
        ours, bare = costs["with"].cpu_seconds, costs["without"].cpu_seconds
        print(
            f"goldpane {' '.join(options)}, 100 shots: {ours:.2f} s of CPU with the report, "
            f"{bare:.2f} s without: {ours / bare:.2f} times"
        )


def fail_a_tenth(folder: Path) -> Path:
    for golden in sorted((folder / "goldens").rglob("*.png"))[::10]:
        pixels = read_pixels(golden).copy()
        pixels[200:203, 200:203] = (255, 0, 255, 255)
        golden.write_bytes(encode_png(pixels))
    cost_of([*GOLDPANE, "test"], folder, status=1)
    return folder / ".goldpane/report.html"


def time_page(browser: Browser, report: Path) -> tuple[float, float]:
    """Milliseconds to the first picture, and from one failure to the next."""
    with browser.new_page() as page:
        started = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("canvas")
        return 1000 * (time.perf_counter() - started), page.evaluate(STEP_THROUGH, 9)


def on_a_red_run(chromium: str, small: Path, large: Path) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        turns = [(*time_page(browser, small), *time_page(browser, large)) for _ in range(5)]
    opens, steps, large_opens, large_steps = map(median, zip(*turns, strict=True))
    print(
        f"the page of 1,000 shots, 100 failing ({large.stat().st_size / 1e6:.1f} MB): "
        f"opens in {large_opens:.0f} ms and steps in {large_steps:.0f} ms, "
        f"{large_opens / opens:.1f} and {large_steps / steps:.1f} times those of a tenth as many"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        small = write_project(Path(name, "small"), "longhouse")
        on_a_green_run(small)
        if chromium := shutil.which("chromium"):
            large = write_project(Path(name, "large"), "longhouse", 1000)
            on_a_red_run(chromium, fail_a_tenth(small), fail_a_tenth(large))
        else:
            print("the page: not timed, since there is no chromium on PATH")


if __name__ == "__main__":
    main()
