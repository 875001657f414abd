"""A person plays an export's page, from a static host."""

import json
from urllib.parse import unquote

import pytest

from exports import hosted
from sunwise.envs.records import read_records
from table_pages import LAPTOP, PHONE, fits_the_screen, key, press

pytestmark = pytest.mark.slow
TAP_TO_THE_END = """async () => {
  const find = (selector) => [...document.querySelectorAll(selector)].at(-1);
  while (!find("#verdict")) {
    (find("#actions button") ?? find("button.legal"))?.click();
    await new Promise(requestAnimationFrame);
  }
}"""


@pytest.mark.parametrize(
    ("name", "rules", "screen"),
    [("koikoi", {}, PHONE), ("seasons", {"rounds": 1}, LAPTOP)],
    ids=["koikoi", "seasons"],
)
def test_a_whole_match_is_played_and_gives_a_record(exported, visit, tmp_path, name, rules, screen):
    with hosted(exported("hard", name, **rules)) as address:
        page = visit(f"{address}?pace=0", **screen)
        page.locator("#actions button, button.legal").first.wait_for()
        hand = page.locator("#hand").inner_html()
        page.reload()
        page.locator("#actions button, button.legal").first.wait_for()
        assert page.locator("#hand").inner_html() == hand and fits_the_screen(page)
        press(key(page, "language"))
        page.evaluate(TAP_TO_THE_END)
        assert page.locator("#verdict").inner_text().startswith("Победа") and fits_the_screen(page)
        line = unquote(page.locator("a[download]").get_attribute("href").partition(",")[2])
    (tmp_path / "match.jsonl").write_text(line, "utf-8")
    assert next(read_records(tmp_path / "match.jsonl")).finished and json.loads(line)["names"] == [
        "human",
        "hard",
    ]
