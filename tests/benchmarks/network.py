"""A step of the 49-parameter network beside torch. Run: pip install torch; python tests/benchmarks/network.py"""

from timeit import repeat

import numpy as np
import torch

import descentlab

STEPS = 5000
RIVALS = {
    "gd": (0.1, lambda parameters, eta: torch.optim.SGD(parameters, lr=eta)),
    "momentum": (0.03, lambda parameters, eta: torch.optim.SGD(parameters, lr=eta, momentum=0.9)),
    "adam": (0.01, lambda parameters, eta: torch.optim.Adam(parameters, lr=eta)),
}
SETTINGS = {"surface": "neural-net", "data": "chebyshev", "hidden": 16, "stop": "budget"}
opening = descentlab.run(**SETTINGS, steps=1)
sample = opening.experiment.loaded.sample
u, v = torch.tensor(sample.u[:, None]), torch.tensor(sample.v[:, None])
torch.set_num_threads(1)  # its fastest at this size


def with_torch(name, steps=STEPS):
    network = torch.nn.Sequential(torch.nn.Linear(1, 16), torch.nn.Tanh(), torch.nn.Linear(16, 1)).double()
    torch.nn.utils.vector_to_parameters(torch.tensor(opening.path[0]), network.parameters())
    eta, make = RIVALS[name]
    optimizer = make(network.parameters(), eta)
    for _ in range(steps):
        optimizer.zero_grad()
        (torch.nn.functional.mse_loss(network(u), v) / 2).backward()
        optimizer.step()
    return torch.nn.utils.parameters_to_vector(network.parameters()).detach().numpy()


def with_ours(name, steps=STEPS):
    """With the whole path, every loss and slope, and the judging of its end."""
    return descentlab.run(**SETTINGS, method=name, eta=RIVALS[name][0], steps=steps).path[-1]


print("| 1-16-1 tanh, 20 rows | Descent Lab | torch | ratio |\n|---|---|---|---|")
for method in RIVALS:
    np.testing.assert_allclose(with_ours(method, 50), with_torch(method, 50), atol=1e-9)
    ours, theirs = (
        1e6 * min(repeat(lambda f=f, m=method: f(m), number=1, repeat=3)) / STEPS for f in (with_ours, with_torch)
    )
    print(f"| {method} | {ours:.1f} µs | {theirs:.0f} µs | {theirs / ours:.1f}× |")
