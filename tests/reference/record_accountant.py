#!/usr/bin/env python3
"""Prints accountant.json: the epsilons that Opacus's Renyi accountant gives, at its default orders.

pip install opacus; tests/reference/record_accountant.py > tests/reference/accountant.json
"""

import itertools
import json
from importlib.metadata import version

from opacus.accountants import RDPAccountant

RATES_AND_STEPS = [(1.0, 1), (1.0, 20), (0.3, 50), (0.05, 300), (0.01, 10_000), (1e-4, 100_000)]
MULTIPLIERS = [0.7, 1.1, 2.5, 12.0]
DELTAS = [1e-5, 1e-9]


def epsilon(rate: float, steps: int, multiplier: float, delta: float) -> float:
    accountant = RDPAccountant()
    accountant.history = [(multiplier, rate, steps)]
    return float(accountant.get_epsilon(delta))


def main() -> None:
    settings = [
        (*run, multiplier, delta)
        for run, multiplier, delta in itertools.product(RATES_AND_STEPS, MULTIPLIERS, DELTAS)
    ]
    record = {
        "source": f"Opacus {version('opacus')}",
        "orders": RDPAccountant.DEFAULT_ALPHAS,
        "columns": ["rate", "steps", "multiplier", "delta", "epsilon"],
        "cases": [[*setting, epsilon(*setting)] for setting in settings],
    }
    print(json.dumps(record))


if __name__ == "__main__":
    main()
