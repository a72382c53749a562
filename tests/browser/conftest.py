import pytest

from tests.browser.driver import chromium, find_chromium, running_app


@pytest.fixture(scope="module")
def app_url(tmp_path_factory):
    """One for each file, since which files share a process differs from run to run."""
    with running_app(tmp_path_factory.mktemp("home")) as url:
        yield url


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        pytest.skip("needs Chromium: put it on PATH, or name it in LEGO_CHROMIUM")
    with chromium() as instance:
        yield instance


@pytest.fixture
def page(browser, app_url):
    """A tab on the app; `page.goto("/mine?data=tidepools")` takes a relative address."""
    from playwright.sync_api import expect

    expect.set_options(timeout=90_000)
    context = browser.new_context(base_url=app_url, viewport={"width": 1440, "height": 900})
    context.set_default_timeout(90_000)
    requests = []
    context.on("request", lambda request: requests.append(request.url))
    yield context.new_page()
    context.close()
    assert not [url for url in requests if not url.startswith(("http://127.0.0.1:", "data:", "blob:"))]
