"""Every parameter and its default. Nothing runs until they are all valid."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wagegap.inputs.spec import LogFile, PoolFilter, ResumeFile, VacancyFile
from wagegap.inputs.synthetic.spec import Synthetic
from wagegap.settings import Settings

Weight = Annotated[float, Field(ge=0)]
Budget = Annotated[float, Field(ge=0, le=1)]


class Params(Settings):
    name: str | None = Field(default=None, pattern=r"^[^./\\][^/\\]*$")
    """The study's folder under runs/ and reports/. By default, the parameter file's stem."""
    description: str = ""
    """Published at the top of the report: what the data is, and whom to credit for it."""
    out: str = "."
    """The folder that holds runs/ and reports/."""
    seed: int = Field(default=0, ge=0, lt=2**32)
    """Fixes the split and all training on résumés. word2vec always uses the same seed."""
    folds: int = Field(default=1, ge=1, le=20)
    """1 is the paper's 70/30 split. More scores every résumé once, by cross-validation."""

    synthetic: Synthetic = Synthetic()
    """The corpus to generate when no files are given."""
    resumes: ResumeFile | None = None
    """The résumés."""
    vacancies: VacancyFile | None = None
    """The vacancies. word2vec learns from them all."""
    pool: PoolFilter = PoolFilter()
    """Which vacancies may be recommended, of those that state pay."""
    recommendations: LogFile | None = None
    """A live system's log. It alone is then audited, as `logged`, and nothing is trained."""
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

    relevance_budget: Budget = 0.3
    """How much relevance `balanced` may give up for one seeker: 0 is none, 1 no limit."""
    beta_sweep: list[Weight] = [0, 0.25, 4, 16]
    """The further values of β on the frontier, trained once each."""
    budget_sweep: list[Budget] = [0, 0.15, 0.5, 1]
    """The further budgets on the frontier."""

    salary_sample: Annotated[int, Field(ge=20)] | Literal["all"] = "all"
    """How many validation résumés get recommendations. The paper could afford 10,000."""
    top_k: int = Field(default=10, ge=1, le=100)
    """The length of each seeker's list."""
    tolerance: float = Field(default=2, gt=0)
    """A gap surely smaller than this many per cent is within tolerance."""
    min_cell: int = Field(default=10, ge=2)
    """A figure that rests on fewer people is published as "too few"."""
    reference_groups: dict[str, str] = {}
    """For an attribute, the value that others are compared with. By default, the commonest."""
    hours_a_year: float = Field(default=2080, gt=0)
    """Turns an hourly gap into an annual one."""

    workers: int | None = Field(default=None, ge=1)
    """Tasks run side by side. By default, one a core. Results do not depend on it."""
    scheduler: str | None = None
    """A Dask scheduler's address. Its workers need wagegap and the same file system."""

    @model_validator(mode="after")
    def _inputs_agree(self) -> Self:
        if (self.resumes is None) != (self.vacancies is None):
            raise ValueError("give both resumes and vacancies, or neither for a synthetic corpus")
        if self.resumes and self.synthetic != Synthetic():
            raise ValueError("give either synthetic or resumes and vacancies, not both")
        own = bool(self.resumes and (self.resumes.vectors or self.resumes.columns.vector))
        if own + bool(self.word_vectors) + bool(self.sentence_model) > 1:
            raise ValueError("choose one of your own vectors, word_vectors and sentence_model")
        return self
