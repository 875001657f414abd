"""A round in Firefox."""

import pytest

from firefox import AIM, FIREFOX, firefox
from serving import before_a_call
from sunwise.envs import make_game
from table_pages import seated

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(FIREFOX is None, reason="needs `firefox-esr` or `firefox` on the PATH"),
]


def test_a_round_with_its_lessons_a_hint_and_the_review(tmp_path):
    with seated(before_a_call(make_game("dovolno", rounds=1))) as url, firefox(tmp_path) as page:
        page.ask("browsingContext.navigate", url=url, wait="complete")
        page.until("localStorage.pace = 'instant'")
        assert "A turn" in page.text(".lesson")
        page.click("close")
        assert page.until("document.querySelector('#held .card').offsetWidth") > 60
        assert page.until("document.documentElement.scrollHeight") == 720
        for key in "card-28", "card-12":
            page.click(key)
        assert "Stop, or play on" in page.text(".lesson")
        page.click("close")
        page.click("hint")
        assert "wins the match at once" in page.text(".advice.best")  # Harvest, in the only round
        page.click("stop")
        assert "Harvest+5" in page.text(".pad")
        page.click("close")
        page.click("review")
        assert "Margin+5.0−5.0" in page.text(".luck")
        assert page.until("document.querySelector('.graph polyline').getBBox().width") > 250
    assert not page.errors


@pytest.mark.parametrize(("width", "height"), [(360, 640), (740, 360)], ids=["upright", "sideways"])
def test_a_phone_shows_the_advice_the_hand_and_the_buttons(tmp_path, width, height):
    with seated(before_a_call(make_game("dovolno", rounds=1))) as url, firefox(tmp_path) as page:
        page.ask("browsingContext.setViewport", viewport={"width": width, "height": height})
        page.ask("browsingContext.navigate", url=url, wait="complete")
        for key in "close", "hint":
            page.click(key)
        page.text(".advice.best")
        for selector in ".advice.best", "#held .card", "[data-key=hint]":
            assert page.until(f"({AIM})({selector!r})")
        assert page.until("document.documentElement.scrollHeight") == height
    assert not page.errors
