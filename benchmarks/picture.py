"""Take assets/inspect.png, the picture on the Start page and in the README: python -m benchmarks.picture"""

import tempfile

from tests.browser.driver import ROOT, chromium, go_to, press, running_app, settle, wait_for_verdict

WINDOW = {"width": 1200, "height": 760}
BELOW_THE_TOOLBAR = {"x": 60, "y": 124, "width": 1080, "height": 628}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, running_app(home) as url, chromium() as browser:
        page = browser.new_page(viewport=WINDOW, device_scale_factor=1.5)
        page.set_default_timeout(180_000)
        page.goto(url)
        press(page, "Find those pools")
        wait_for_verdict(page)
        go_to(page, "Inspect")
        page.locator(".st-key-networks .annotation-text").first.wait_for()
        page.mouse.move(0, 0)
        page.wait_for_timeout(3000)  # the drawing is made again for the window's size
        settle(page)
        page.screenshot(path=ROOT / "assets/inspect.png", clip=BELOW_THE_TOOLBAR)
