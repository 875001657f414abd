"""A browser, in which any console error or request to another address fails a test."""

import pytest

from serving import CHROMIUM, chromium


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs `chromium` on the PATH")
    with chromium() as opened:
        yield opened


@pytest.fixture
def visit(browser):
    faults, contexts = [], []

    def open_page(url, pace="instant", lessons="off", failures=False, **settings):
        """With `failures`, requests may be refused or go unanswered."""

        def hear(message):
            if message.type == "error" and not (failures and "Failed to load resource" in message.text):
                faults.append(message.text)

        context = browser.new_context(**{"locale": "en", "reduced_motion": "reduce"} | settings)
        contexts.append(context)
        context.set_default_timeout(240_000)  # a cold cache compiles
        context.add_init_script(
            f"if (location.port) Object.assign(localStorage, { {'pace': pace, 'lessons': lessons} })"
        )
        context.on("console", hear)
        context.on("weberror", lambda error: faults.append(error.error))
        own = url.partition("#")[0].partition("?")[0]
        context.on(
            "request", lambda sent: sent.url.removeprefix("blob:").startswith(own) or faults.append(sent.url)
        )
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
