"""Draws the ratios to Box2D 3 as bars."""
from html import escape

WIDTH, ROW, LEFT, TOP, RIGHT = 720, 26, 140, 56, 50


def draw_chart(ratios: list[tuple[str, float, float | None]]) -> str:
    """Each item is a scene, how many times as fast Fixstep is on it, and its target."""
    height = TOP + ROW * len(ratios) + 30
    scale = (WIDTH - LEFT - RIGHT) / max(max(ratio, target or 0) for _, ratio, target in ratios)

    def text(x: float, y: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"'
        ' font-family="sans-serif" font-size="13" fill="#222">',
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
        text(LEFT, 22, "Times as fast as Box2D 3 with AVX2, on one thread"),
        text(LEFT, 41, "An outline is the target. Blue meets it, orange misses it, and gray has none."),
    ]
    for number, (scene, ratio, target) in enumerate(ratios):
        y = TOP + ROW * number
        color = "#9aa4ae" if target is None else "#2f7fc1" if ratio >= target else "#e8963c"
        bar = f'<rect x="{LEFT}" y="{y}" height="18"'
        parts.append(f'{bar} width="{ratio * scale:.1f}" fill="{color}"/>')
        if target is not None:
            parts.append(f'{bar} width="{target * scale:.1f}" fill="none" stroke="#555"/>')
        parts.append(text(LEFT - 8, y + 14, scene, "end"))
        parts.append(text(LEFT + max(ratio, target or 0) * scale + 6, y + 14, f"{ratio:.1f}"))
    level = LEFT + scale
    parts.append(f'<path d="M{level:.1f} {TOP - 4}V{height - 28}" stroke="#222" stroke-dasharray="3 3"/>')
    parts.append(text(level, height - 12, "Box2D 3", "middle"))
    return "\n".join([*parts, "</svg>\n"])
