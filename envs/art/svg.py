"""Drawings as SVG."""

from html import escape

from sunwise.envs.art.shapes import HEIGHT, WIDTH, Drawing, Label, Shape


def _element(part: Shape | Label) -> str:
    if isinstance(part, Label):
        text = escape("".join(filter(str.isprintable, part.text)))  # XML has no way to write the others
        return (
            f'<text x="{part.x:.4g}" y="{part.y:.4g}" font-size="{part.size:.3g}" fill="{part.fill}">'
            f"{text}</text>"
        )
    path = "".join(
        command + " ".join(f"{round(x, 1):g} {round(y, 1):g}" for x, y in points)
        for command, points in part.steps
    )
    stroke = f' stroke="{part.stroke}" stroke-width="{part.width:.2g}"' if part.stroke else ""
    return f'<path d="{path}" fill="{part.fill or "none"}"{stroke}/>'


def document(drawing: Drawing) -> str:
    """A card as an SVG file."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" text-anchor="middle" '
        'font-family="DejaVu Sans,Verdana,sans-serif" font-weight="bold" stroke-linecap="round" '
        f'stroke-linejoin="round">{"".join(map(_element, drawing))}</svg>'
    )
