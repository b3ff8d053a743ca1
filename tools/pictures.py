"""Make the pictures in docs/images from the running widgets. Needs Chromium and Pillow."""

import io
from pathlib import Path

import live
from PIL import Image

IMAGES = Path(__file__).parents[1] / "docs" / "images"
STILLS = {
    "curve-smoother": "CurveSmoother()",
    "knot-stepper": "KnotStepper()",
    "component-explorer": "ComponentExplorer()",
    "regression-explorer": "RegressionExplorer()",
    "curve-aligner": "CurveAligner()",
    "group-explorer": "GroupExplorer()",
    "sphere-sampler": "SphereSampler()",
    "projection-selector": "ProjectionSelector(done=1000)",
}
FILM = "KnotStepper(steps=0)"
FILM_STEPS, MILLISECONDS_A_FRAME = 8, 700


def photograph(tab: live.Tab) -> Image.Image:
    """Return the widget down to its readout."""
    tab.page.mouse.move(0, 0)
    tab.settle()
    box, readout = tab.widget.bounding_box(), tab.widget.locator(".fda-readout").bounding_box()
    box["height"] = readout["y"] + readout["height"] + 6 - box["y"]
    return Image.open(io.BytesIO(tab.page.screenshot(clip=box))).convert("RGB")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with live.open_browser() as browser, live.serve(browser) as host:
        for name, call in STILLS.items():
            with host.open(f"import fdawidgets as fw; fw.{call}", size=(1366, 1000), scale=1.5) as tab:
                # A palette keeps the manual, which the wheel carries, small.
                picture = photograph(tab).quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
                picture.save(IMAGES / f"{name}.png", optimize=True)
        with host.open(f"import fdawidgets as fw; fw.{FILM}", size=(1366, 1000)) as tab:
            frames = [photograph(tab)]
            for _step in range(FILM_STEPS):
                tab.button("Step").click()
                frames.append(photograph(tab))
    size = max(frame.size for frame in frames)
    sheets = [Image.new("RGB", size, "white") for _frame in frames]
    for sheet, frame in zip(sheets, frames, strict=True):
        sheet.paste(frame)
    durations = [MILLISECONDS_A_FRAME] * FILM_STEPS + [4 * MILLISECONDS_A_FRAME]
    sheets[0].save(
        IMAGES / "stepping.gif", save_all=True, append_images=sheets[1:], duration=durations, loop=0
    )


if __name__ == "__main__":
    main()
