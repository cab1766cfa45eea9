"""A study's saved models: any method, and the re-ranker."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from wagegap import archive
from wagegap.errors import Refusal
from wagegap.rerank import stored as rerank
from wagegap.rerank.estimator import Reranker
from wagegap.rerank.policies import POLICIES
from wagegap.study.folder import RunFolder

if TYPE_CHECKING:
    from wagegap.study.recommend import Recommender


def save(content: dict[str, Any], path: Path) -> None:
    from wagegap.methods import stored as methods

    archive.write(content, path, methods.CLASSES | rerank.CLASSES)


def read(path: Path) -> dict[str, Any]:
    from wagegap.methods import stored as methods  # slow to import, and a re-ranker needs none

    builders = {n: {**methods.BUILDERS[n], **rerank.BUILDERS[n]} for n in methods.BUILDERS}
    return archive.read(path, builders)


def load_reranker(path: Path) -> Reranker:
    if (reranker := rerank.load(path)) is None:
        raise Refusal(f"{path} is a matcher, not a re-ranker. Use `wagegap recommend`.")
    return reranker


def load(
    run_dir: str | Path, method: str | None = None, run: int = 0, fold: int | None = None
) -> Reranker | Recommender:
    """Opens a saved model. A re-ranker comes back as a `Reranker`, any other as a `Recommender`.

    Args:
        run_dir: A study's folder, such as "runs/board"; or a model's own file.
        method: Which of the study's models: "reranked", a policy such as "level", or a method's
            name. By default "blind", or the re-ranker in a study of a log.
        run: Which of several trainings, from 0.
        fold: Which fold's fit, from 1. By default, the model that the study serves.
    """
    policy = method if method in POLICIES else None
    path = Path(run_dir).expanduser()
    if not path.is_file():
        path = _in_study(RunFolder(path), "reranked" if policy else method, fold)
    if reranker := rerank.load(path):
        return reranker.with_policy(policy) if policy else reranker

    from wagegap.study.recommend import Recommender

    return Recommender.from_saved(read(path), run)


def _in_study(folder: RunFolder, method: str | None, fold: int | None) -> Path:
    if method is None:
        method = "reranked" if folder.model("reranked").is_file() else "blind"
    path = folder.model(method, fold)
    if fold == 1 and not path.is_file():  # the first fold's fit is the one that is served
        path = folder.model(method)
    if path.is_file():
        return path
    if saved := sorted(other.stem for other in path.parent.glob("*.npz")):
        raise Refusal(f"{folder.path} has no saved {path.stem}. It has: {', '.join(saved)}.")
    raise Refusal(f"{folder.path} has no saved model. Give the folder of a published study.")
