"""One run's cost per step beside a torch.optim loop. Run: pip install torch; python tests/benchmarks/stepping.py"""

from timeit import repeat

import torch

import descentlab

STEPS = 5000
RIVALS = {
    "gd": lambda x: torch.optim.SGD([x], lr=1e-3),
    "momentum": lambda x: torch.optim.SGD([x], lr=1e-3, momentum=0.9),
    "adam": lambda x: torch.optim.Adam([x], lr=1e-3),
}


def with_torch(name):
    x = torch.tensor([-1.2, 1.0], dtype=torch.float64, requires_grad=True)
    optimizer = RIVALS[name](x)
    for _ in range(STEPS):
        optimizer.zero_grad()
        ((1 - x[0]) ** 2 + 100 * (x[1] - x[0] ** 2) ** 2).backward()
        optimizer.step()


def with_ours(name):
    descentlab.run(surface="rosenbrock", method=name, eta=1e-3, steps=STEPS, stop="budget")


print("| Rosenbrock | Descent Lab | torch.optim | ratio |\n|---|---|---|---|")
for method in RIVALS:
    ours, theirs = (
        1e6 * min(repeat(lambda f=f, m=method: f(m), number=1, repeat=3)) / STEPS for f in (with_ours, with_torch)
    )
    print(f"| {method} | {ours:.1f} µs | {theirs:.0f} µs | {theirs / ours:.0f}× |")
