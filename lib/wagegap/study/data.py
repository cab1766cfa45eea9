"""A study's inputs, as a notebook prepares and reads them."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wagegap.errors import Refusal
from wagegap.inputs.check import require_enough
from wagegap.inputs.corpus import Corpus
from wagegap.inputs.log import Log, read_log
from wagegap.inputs.spec import LogFile
from wagegap.inputs.split import Split
from wagegap.report.wording import Money
from wagegap.study.hashes import changed_file, digest, input_hashes
from wagegap.study.ids import Ids
from wagegap.study.method import Texts
from wagegap.study.notebook import Notebook
from wagegap.study.preparing import prepare_corpus, readings

ABOUT_PEOPLE = ("log/", "applications", "splits", "lists/", "probes/")  # these are stored by id
SIDES = ("resumes", "vacancies")
SWEEP_SEEKERS = 20_000  # on whom a sweep's setting is judged, in a study of over twice as many


class Data(Notebook):
    """The seekers, the vacancies and any logs."""

    @property
    def name(self) -> str:
        """The study's name."""
        return self.folder.name

    def prepare(self) -> None:
        """Reads the inputs, and saves them as `corpus`, `log/NAME` and `applications`."""
        params = self.params
        record = self.record
        sides = {role: own for role, own in record.inputs.items() if role.startswith(SIDES)}
        how = readings(params.model_copy(update={"recommendations": None}))
        key = digest(record.library, record.versions, sides, how, params.synthetic.model_dump())
        self._save("corpus", key, partial(self._unless_changed, partial(prepare_corpus, params)))
        if not params.logs:
            self._require_something_to_learn_from()
        for name, spec in params.logs.items():
            own_key = digest(key, record.inputs, spec.model_dump())
            read = partial(self._read_log, spec)
            self._save(f"log/{name}", own_key, partial(self._unless_changed, read))
        if params.applications:
            specs = [spec.model_dump() for spec in [params.applications, *params.logs.values()]]
            read = partial(self._read_applications, params.applications)
            own_key = digest(key, record.inputs, specs)
            self._save("applications", own_key, partial(self._unless_changed, read))

    def _require_something_to_learn_from(self) -> None:
        if not self.corpus.has_text and self.corpus.resume_vectors is None:
            raise Refusal(
                "There is nothing to match on. Map `columns.text` for résumés and vacancies, give "
                "their vectors, or give `recommendations` to audit a log."
            )
        require_enough(self.corpus)

    def _unless_changed(self, read: Callable[[Path], object], into: Path) -> object:
        result = read(into)
        if file := changed_file(self.record.inputs, input_hashes(self.params)):
            raise Refusal(f"{file} changed while it was being read. Run it again.")
        return result

    def _read_log(self, spec: LogFile, into: Path) -> Log:
        return self._ids.to_ids(read_log(spec, self.corpus))

    def _read_applications(self, spec: LogFile, into: Path) -> Log:
        sessions = self.log(next(iter(self.params.logs))).sessions if self.params.logs else ()
        log = read_log(spec, self.corpus, ordered=False, sessions=sessions)
        usable = log.lists["vacancy"] < len(self.recommendable)
        return self._ids.to_ids(log._replace(lists=log.lists[usable]))

    @cached_property
    def corpus(self) -> Corpus:
        """Has the frames `seekers` and `pool`, and the ledger of every row."""
        return self.load("corpus")

    @cached_property
    def texts(self) -> Texts | None:
        """The résumés' anonymised texts, if there are any. `.all` has one for each seeker."""
        return Texts(self.corpus.resume_shards) if self.corpus.has_text else None

    @property
    def recommendable(self) -> pd.DataFrame:
        """A log may name vacancies that state no pay. The paper's methods keep to the pool."""
        return self.corpus.vacancies if self.params.logs else self.corpus.pool

    @property
    def vacancies(self) -> pd.DataFrame:
        """The vacancies that lists refer to, with estimates in place of any unstated pay."""
        return self.load("vacancies")

    def log(self, name: str) -> Log:
        """One log as it was read, whole."""
        return self.load(f"log/{name}")

    @property
    def applications(self) -> pd.DataFrame | None:
        """A row for each `seeker` and `vacancy` that they applied to, if the study has them."""
        return self.load("applications").lists if self.params.applications else None

    def ledgers(self) -> dict[str, pd.DataFrame]:
        """What became of the rows of each log, and of the applications."""
        found = {name: self.log(name).ledger for name in self.params.logs}
        if self.params.applications:
            found["applications"] = self.load("applications").ledger
        return found

    @property
    def money(self) -> Money:
        """Writes amounts in the study's currency."""
        summary = self.corpus.summary
        return Money(summary["currency"], self.params.hours_a_year or 52 * summary["week"])

    @property
    def splits(self) -> list[Split]:
        """One split, or the folds: the seekers to train on, and the others to judge by."""
        return self.load("splits")

    def scored(self, split: int, sweep: bool = False) -> np.ndarray:
        """The seekers of this split who get recommendations. A sweep takes fewer, if many."""
        splits = self.splits
        rows = splits[split].test
        if self.params.salary_sample != "all":
            rows = rows[: self.params.salary_sample // len(splits)]
        if sweep and len(rows) * len(splits) > 2 * SWEEP_SEEKERS:
            rows = rows[: SWEEP_SEEKERS // len(splits)]
        return rows

    def sources(self) -> dict[str, list[str]]:
        """The SHA-256 of each input's files, without their names."""
        return {role: list(files.values()) for role, files in self.record.inputs.items()}

    @cached_property
    def _ids(self) -> Ids:
        return Ids(self.corpus.seekers["id"], self.recommendable["id"])

    def save(self, name: str, thing: object) -> None:
        super().save(name, self._ids.to_ids(thing) if name.startswith(ABOUT_PEOPLE) else thing)

    def _restored(self, name: str, stored: Any) -> Any:
        return self._ids.to_rows(stored) if name.startswith(ABOUT_PEOPLE) else stored
