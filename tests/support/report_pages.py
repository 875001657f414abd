"""Opens a report in Chromium, and finds whatever a reader could not see of it."""

import pytest

from serving import CHROMIUM, chromium

needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="needs `chromium` on the PATH")
WIDTHS = (1280, 700, 390, 320)  # a desktop, half of one, and two phones

_FIND_CLIPPED = """() => {
  const faults = [], page = document.documentElement.clientWidth;
  const within = (box, left, right) => box.left >= left - 1 && box.right <= right + 1;
  const tell = (fault, node) => faults.push(`${fault}: ${node.textContent.trim().slice(0, 40) || node.alt}`);
  for (const element of document.body.querySelectorAll("*")) {
    if (!element.checkVisibility()) continue;
    // A chart scrolls, so that its labels are no smaller than on a page of 700 pixels.
    const isShrunk = element.matches("img") && element.width < Math.min(element.naturalWidth, 700);
    if (isShrunk) tell("shrunk", element);
    if (element.matches(".chart, .chart img")) continue;
    if (!within(element.getBoundingClientRect(), 0, page)) tell("off the page", element);
    const hides = getComputedStyle(element).overflow !== "visible" && element.tagName !== "IMG";
    const more = element.scrollWidth - element.clientWidth + element.scrollHeight - element.clientHeight;
    if (hides && more > 1) tell("cut or scrolling", element);
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) {
    const text = texts.currentNode, holder = text.parentElement.closest("td, th, p, h1, h2, dt, dd, body");
    if (!text.data.trim()) continue;
    if (!holder.checkVisibility() && holder.tagName !== "TH") tell("hidden", text);
    const { left, right } = holder.getBoundingClientRect();
    range.selectNodeContents(text);
    if (![...range.getClientRects()].every((box) => within(box, left, right))) tell("out of its box", text);
    for (const word of text.data.matchAll(/(?<!\\S)\\p{Ll}{2,12}(?!\\S)/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (range.getClientRects().length > 1) tell(`"${word[0]}" is broken`, text);
    }
  }
  return faults;
}"""


def clipped(*paths, widths=WIDTHS):
    """A line for each table, text or image of these HTML files that is cut, hidden or shrunk.

    A short word that is broken between two lines counts as cut.
    """
    pytest.importorskip("playwright.sync_api")
    faults = []
    with chromium() as browser:
        page = browser.new_page()
        for path in paths:
            page.goto(path.resolve().as_uri())
            for width in widths:
                page.set_viewport_size({"width": width, "height": 720})
                faults += [f"{path}, {width} px, {fault}" for fault in page.evaluate(_FIND_CLIPPED)]
    return faults
