"""Every parameter and its default. Nothing runs until they are all valid."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wagegap.inputs import datasets
from wagegap.inputs.spec import LogFile, PoolFilter, ResumeFile, VacancyFile, listed
from wagegap.inputs.synthetic.spec import Synthetic
from wagegap.settings import Settings
from wagegap.study import kinds

LOG_NAME = r"\w[\w ,.+'’-]{0,59}"
POLICIES = ("lift", "level", "parity")
RESERVED = (*POLICIES, "reranked", "random")  # rows of methods.csv that every study may have
Weight = Annotated[float, Field(ge=0)]
Budget = Annotated[float, Field(ge=0, le=1)]


class Params(Settings):
    model_config = {"validate_default": True}  # so that a default 20 and a given 20.0 are one key

    name: str | None = Field(default=None, pattern=r"^[^./\\][^/\\]*$")
    """The study's folder under runs/ and reports/. By default, the parameter file's stem."""
    description: str = ""
    """Published at the top of the report: what the data is, and whom to credit for it."""
    out: str = "."
    """The folder that holds runs/ and reports/."""
    seed: int = Field(default=0, ge=0, lt=2**32)
    """Fixes the split and all training on résumés. word2vec always uses the same seed."""
    folds: int | None = Field(default=None, ge=1, le=20)
    """Over 1, everyone is measured by cross-validation. By default 5 for a log, else 1 (70/30)."""

    synthetic: Synthetic = Synthetic()
    """The corpus to generate when no files are given."""
    resumes: ResumeFile | None = None
    """The résumés."""
    vacancies: VacancyFile | None = None
    """The vacancies. word2vec learns from them all."""
    pool: PoolFilter = PoolFilter()
    """Which vacancies may be recommended, of those that state pay."""
    recommendations: (
        LogFile | Annotated[list[LogFile], Field(min_length=1, max_length=60)] | None
    ) = None
    """A recommender's log, or a list of named logs, to audit and re-rank."""
    comparison: Literal["months", "rankers", "trial"] = "months"
    """What several logs are. The first is the oldest month, the live ranker or the control arm."""
    applications: LogFile | None = None
    """Applications or hires, against which match quality is then measured."""

    dimensions: int = Field(default=300, ge=2, le=4096)
    """The length of a word2vec vector."""
    word2vec_epochs: int = Field(default=5, ge=1)
    """Passes over the vacancies."""
    word2vec_workers: int = Field(default=1, ge=1)
    """Threads for each word2vec model. More than one is not repeatable, and the report says so."""
    min_count: int = Field(default=5, ge=1)
    """A word that occurs less often gets no vector."""
    substitutions: str | None = None
    """A table with the columns male, female and neutral, to use in place of Table 4."""
    word_vectors: str | None = None
    """Pretrained word vectors (.txt, .vec, .bin or .kv), in place of word2vec."""
    sentence_model: str | None = None
    """A sentence-transformers model's name, in place of word2vec."""

    alpha: float = Field(default=20, gt=0)
    """α in Equation 1: the weight of the classifier's loss, a mean over industries."""
    beta: Weight = 1
    """β in Equation 1: the weight of the adversary's loss."""
    learning_rate: float = Field(default=1e-3, gt=0)
    """Adam's learning rate, for all three networks."""
    batch_size: int = Field(default=256, ge=1)
    """Résumés in one step."""
    epochs: int | None = Field(default=None, ge=1)
    """Passes over the training résumés. By default enough for 700 steps, and at least 3."""
    input_noise: Weight = 1
    """Noise added to vectors in training, in standard deviations, against memorising them."""
    decay: bool = True
    """Whether the generator's and classifier's learning rate falls to zero during training."""
    runs: int = Field(default=5, ge=1, le=100)
    """Independent adversarial trainings."""
    beta_sweep: list[Weight] = [0, 0.25, 4, 16]
    """Further values of β, trained once each. 0 is the control, with no adversary."""

    policy: Literal["lift", "level", "parity"] | None = None
    """The policy that is served by default: `lift`, or `parity` if `level_up` is set."""
    relevance_budget: Budget = 0.5
    """Two vacancies may swap if their scores differ by at most this share of the list's range."""
    level_up: Budget | None = None
    """For `parity`. At 1, the default, the group ahead keeps its mean pay; at 0, the other does."""
    budget_sweep: list[Budget] = []
    """Further budgets to show, such as [0.25, 1]. To serve one, set `relevance_budget`."""
    fit_on: str | None = None
    """The log that the re-ranker learns from. By default, the one that it learnt from before."""
    refit: bool = False
    """Replace the saved re-ranker although logs have been added since it was fitted."""

    salary_sample: Annotated[int, Field(ge=20)] | Literal["all"] = "all"
    """How many validation résumés get recommendations. The paper could afford 10,000."""
    top_k: int = Field(default=10, ge=1, le=100)
    """The length of each seeker's list."""
    tolerance: float = Field(default=2, gt=0)
    """A gap surely smaller than this many per cent is within tolerance."""
    min_cell: int = Field(default=10, ge=2)
    """Values that fewer people share are pooled before anything is published."""
    reference_groups: dict[str, str] = {}
    """For an attribute, the value that others are compared with. By default, the commonest."""
    hours_a_year: float | None = Field(default=None, gt=0)
    """Turns hourly pay into annual pay. By default, 52 of the pool's usual full-time weeks."""

    workers: int | None = Field(default=None, ge=1)
    """Tasks run side by side. By default, one a core. Results do not depend on it."""
    scheduler: str | None = None
    """A Dask scheduler's address. Its workers need wagegap and the same file system."""

    @property
    def logs(self) -> dict[str, LogFile]:
        """The logs by the names under which they are reported."""
        logs = listed(self.recommendations)
        unnamed = "logged" if len(logs) == 1 else "log {}"
        return {log.name or unnamed.format(i): log for i, log in enumerate(logs, 1)}

    @property
    def notebooks(self) -> tuple[str, ...]:
        return kinds.notebooks(len(self.logs), self.comparison)

    @property
    def fold_count(self) -> int:
        return self.folds or (5 if self.logs else 1)

    @property
    def served_policy(self) -> str:
        return self.policy or ("lift" if self.level_up is None else "parity")

    @property
    def planted(self) -> str | None:
        """If the data is synthetic, a sentence on the bias that was planted in it."""
        if self.resumes is None:
            return self.synthetic.planted()
        return datasets.planted(listed(self.resumes.path))

    @property
    def is_synthetic(self) -> bool:
        return self.planted is not None

    @property
    def vectors_from(self) -> str:
        if self.resumes and (self.resumes.vectors or self.resumes.columns.vector):
            return "your own vectors"
        if self.sentence_model:
            return "a sentence model"
        return "pretrained word vectors" if self.word_vectors else "word2vec"

    @model_validator(mode="after")
    def _inputs_agree(self) -> Self:
        if (self.resumes is None) != (self.vacancies is None):
            raise ValueError("give both resumes and vacancies, or neither for a synthetic corpus")
        if self.resumes and self.synthetic != Synthetic():
            raise ValueError("give either synthetic or resumes and vacancies, not both")
        names = {name.casefold() for name in self.logs} - set(RESERVED)
        plain = all(re.fullmatch(LOG_NAME, name) for name in names)
        if len(names) < len(listed(self.recommendations)) or not plain:
            raise ValueError(
                "give each log a name of its own, in letters, digits and spaces, "
                f"other than {', '.join(RESERVED)}"
            )
        if self.comparison != "months" and len(self.logs) < 2:
            raise ValueError(f"comparison: {self.comparison} needs two or more recommendations")
        if self.fit_on is not None and self.fit_on not in self.logs:
            raise ValueError(f"fit_on must name a log: {', '.join(self.logs) or 'there is none'}")
        own = self.vectors_from == "your own vectors"
        if own + bool(self.word_vectors) + bool(self.sentence_model) > 1:
            raise ValueError("choose one of your own vectors, word_vectors and sentence_model")
        return self


def described(settings: Mapping[str, object]) -> str:
    """A notebook's settings in one line, without those that hold paths or the user's own values."""
    private = {"recommendations", "word_vectors", "substitutions", "sentence_model"}
    unsaid = {"comparison", "refit"}  # the pages say these in words, where they matter
    shown = []
    for key, value in settings.items():
        if key in private | unsaid or isinstance(value, dict | None):
            continue
        if isinstance(value, list):
            value = f"[{', '.join(f'{each:g}' for each in value)}]"
        shown.append(f"{key} = {value:g}" if isinstance(value, float) else f"{key} = {value}")
    return ", ".join(shown)
