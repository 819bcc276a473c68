"""Simulates a crowd of clients that retry against one server, and draws it."""

import heapq
import random
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

CLIENTS = 200
ATTEMPTS = 5
TICK = 0.25
SERVED_A_TICK = 20

Wait = Callable[[int, Callable[[], float]], float]
"""The seconds to wait, from the ceiling for this retry and a source of random numbers."""


@dataclass
class Storm:
    """Requests served and refused, by the tick in which they arrived."""

    served: Counter[int] = field(default_factory=Counter)
    refused: Counter[int] = field(default_factory=Counter)


def simulate(wait: Wait) -> Storm:
    """Every client sends its first request at the same moment."""
    storm, rand = Storm(), random.Random(0).random
    arrivals = [(0.0, 0)] * CLIENTS
    while arrivals:
        now, retries = heapq.heappop(arrivals)
        tick = int(now / TICK)
        if storm.served[tick] < SERVED_A_TICK:
            storm.served[tick] += 1
            continue
        storm.refused[tick] += 1
        if retries + 1 < ATTEMPTS:
            heapq.heappush(arrivals, (now + wait(2**retries, rand), retries + 1))
    return storm


def plot_storm(waits: Mapping[str, Wait]) -> None:
    """One panel for each way to wait."""
    from matplotlib import pyplot as plt

    size = (8, 0.6 + 2 * len(waits))
    figure, panels = plt.subplots(
        len(waits), sharex=True, sharey=True, squeeze=False, figsize=size, layout="constrained"
    )
    figure.set_facecolor("white")
    for panel, (title, wait) in zip(panels[:, 0], waits.items(), strict=True):
        storm = simulate(wait)
        ticks = sorted(storm.served)
        seconds, served = [tick * TICK for tick in ticks], [storm.served[tick] for tick in ticks]
        refused = [storm.refused[tick] for tick in ticks]
        panel.bar(seconds, refused, TICK * 0.85, served, color="#fb923c", label="refused")
        panel.bar(seconds, served, TICK * 0.85, color="#2563eb", label="served")
        panel.axhline(
            SERVED_A_TICK, color="#475569", linewidth=0.8, linestyle=":", label="capacity"
        )
        summary = f"{sum(served)} of {CLIENTS} clients served, {sum(served + refused)} requests"
        panel.set_title(f"{title}: {summary}", loc="left", fontsize=11)
        panel.set_ylabel("requests")
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1, 0].set_xlabel("seconds")
    panels[-1, 0].legend(frameon=False, loc="upper right")
    plt.show()
