"""What each system may show, given what those before it show. The audited system comes first."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from wagegap.measures.measured import Measured
from wagegap.measures.subtraction import Release, release


class Releases:
    """Every overall figure is a function of some amount of each person. These are all compared."""

    def __init__(self, systems: list[Measured]):
        self.systems = systems
        self.population = systems[0].population

    def of(self, system: Measured, amount: str = "pay") -> Release:
        """Amounts that are not published, such as those of an outside reference, limit nothing."""
        return self._allowed.get((system, amount), Release.MONEY)

    @cached_property
    def _allowed(self) -> dict[tuple[Measured, str], Release]:
        people = self.population.people
        shown: list[np.ndarray] = []
        allowed = {}
        for system in self.systems:
            limit = Release.MONEY
            for name, amounts in self._amounts(system):
                own = min(limit, release(people, amounts, shown, self.population.rules.min_cell))
                allowed[system, name] = own
                if name == "pay" and own == Release.NOTHING:
                    limit = own
                if own and not any(np.array_equal(amounts, old, equal_nan=True) for old in shown):
                    shown.append(amounts)
        return allowed

    def _amounts(self, system: Measured) -> Iterator[tuple[str, np.ndarray]]:
        def of(column: str) -> np.ndarray:
            return self.population.amounts(system.panel, column)

        pay = of("pay")
        yield "pay", pay
        for column in system.panel.frame.filter(["list_pay", "stated_pay"]):
            yield column, of(column)
        if "own_pay" in system.panel.frame:
            own_pay = np.where(np.isnan(pay), np.nan, of("own_pay"))
            yield "own_pay", own_pay
            if (np.isnan(own_pay) != np.isnan(pay)).any() and not system.market.of_everyone:
                yield "pay beside own pay", np.where(np.isnan(own_pay), np.nan, pay)

    def before(self, system: Measured) -> list[Measured]:
        """The earlier systems that show any table."""
        earlier = self.systems[: self.systems.index(system)]
        return [each for each in earlier if self.of(each) == Release.MONEY]
