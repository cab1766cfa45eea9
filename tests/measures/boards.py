"""Small made-up boards, in which every place of every list is a vacancy of its own."""

import numpy as np
import pandas as pd

from wagegap import measures


def people(n, seed=0, fields=("care", "desk", "weld")):
    """Women and men in turn, spread at random over fields and ages."""
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "gender": np.resize(["women", "men"], n).astype(object),
            "industry": random.choice(fields, n).astype(object),
            "attribute:age": random.choice(["young", "middle", "old"], n).astype(object),
        }
    )


def fair_pay(n, seed=1, places=1, spread=0.1):
    return np.random.default_rng(seed).lognormal(3, spread, (n, places)).round(2)


def assessed(seekers, pays, pairs=None, **arguments):
    """`pays` gives each system's pay as (seekers, places), with NaN for someone who has no list.

    `pairs` is the same for the audited system's paired test: as women, and as men.
    """
    every = np.unique(np.concatenate([np.ravel(pay) for pay in [*pays.values(), *(pairs or [])]]))
    vacancies = pd.DataFrame({"pay": every[~np.isnan(every)]})

    def lists(pay):
        pay = np.reshape(pay, (len(seekers), -1))
        seeker, place = np.nonzero(~np.isnan(pay))
        vacancy = np.searchsorted(vacancies["pay"], pay[seeker, place])
        return pd.DataFrame({"seeker": seeker, "rank": place + 1, "vacancy": vacancy})

    arguments.setdefault(
        "logs", [name for name in pays if name not in arguments.get("policies", ())]
    )
    system = arguments.setdefault("system", (arguments["logs"] or list(pays)[:1])[-1])
    systems = {
        name: measures.Lists(lists(pay), seekers.index.to_numpy()) for name, pay in pays.items()
    }
    if pairs:
        systems[system] = systems[system]._replace(pairs=tuple(map(lists, pairs)))
    return measures.assess(seekers, vacancies, systems, **arguments)
