"""Colours by role. Charts name a role; the page and the exported figures look it up here."""

# Found by a search for colours that stay apart under simulated colour blindness and are legible as text.
_RUNS = {
    "light": ("#c84100", "#7200d0", "#007f63", "#000004", "#9d0082", "#673b00", "#220ea2", "#47000e"),
    "dark": ("#ff922b", "#c6a4ff", "#00e8a7", "#ffffff", "#e64fbb", "#ffe224", "#3f8bf1", "#ad846e"),
}
DASHES: tuple[tuple[float, ...], ...] = ((), (7, 4), (2, 3), (10, 3, 2, 3), (4, 3), (13, 4), (7, 3, 2, 3, 2, 3), (1, 5))

CLASS_COLORS = ("class0", "class1")  # blue and gold, for the signs −1 and +1
_ROLES = {  # light, dark
    "paper": ("#ffffff", "#0f1520"),
    "wash": ("#f4f6fa", "#1a2332"),
    "rule": ("#e2e8f0", "#263145"),
    "border": ("#c5cfdc", "#44536b"),
    "muted": ("#556377", "#a3b1c6"),
    "ink": ("#0f172a", "#eef2f8"),
    "white": ("#ffffff", "#ffffff"),
    "good": ("#066649", "#6ee7b7"),
    "good-wash": ("#e8f9f1", "#10352b"),
    "bad": ("#b91c1c", "#fca5a5"),
    "bad-wash": ("#fef1f1", "#3d1a1f"),
    "low": ("#54789b", "#0a1626"),
    "high": ("#edf1f6", "#46617f"),
    "mesh-low": ("#54789b", "#1b3150"),
    "mesh-high": ("#e1e8f1", "#7191b6"),
    "class0": ("#14569e", "#7dbbff"),
    "class1": ("#8f6400", "#ffd863"),
    "class0-wash": ("#b7d6f7", "#17395f"),
    "class1-wash": ("#fbe6a2", "#4d4017"),
    "contour": ("#2b4560", "#b5c9df"),
}

THEMES = {
    theme: {role: pair[side] for role, pair in _ROLES.items()}
    | {f"run{index}": color for index, color in enumerate(_RUNS[theme])}
    for side, theme in enumerate(("light", "dark"))
}


def run_color(index: int) -> str:
    return f"run{index}"
