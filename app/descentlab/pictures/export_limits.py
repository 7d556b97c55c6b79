"""What an export can do. Apart from `exports/`, which the first screen's menu must not wait to import."""

MOST_STEPS_WORKED = 100  # of the One step view, in a replay
NEED_MATPLOTLIB = ("png", "pdf", "svg", "gif")


def is_left_to_command_line(kind: str, has_matplotlib: bool) -> bool:
    """Without matplotlib the browser paints a PNG itself, but no other picture."""
    return kind in NEED_MATPLOTLIB and kind != "png" and not has_matplotlib
