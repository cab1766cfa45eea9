"""The names by which saved models know the methods' classes. A name never changes once released."""

from wagegap.archive import Builders
from wagegap.methods.adversarial import Adversarial, Network
from wagegap.methods.blind import Blind
from wagegap.methods.clusters import Vectors
from wagegap.methods.distance import Distance
from wagegap.methods.features import Terms
from wagegap.methods.format1 import MIGRATIONS
from wagegap.methods.industry import Fields, Linear
from wagegap.methods.leace import Leace
from wagegap.text.embedding import WordVectors
from wagegap.text.sentences import SentenceModel

CLASSES: dict[str, type] = {
    "methods.adversarial.Adversarial": Adversarial,
    "methods.adversarial.Network": Network,
    "methods.blind.Blind": Blind,
    "methods.clusters.Vectors": Vectors,
    "methods.distance.Distance": Distance,
    "methods.features.Terms": Terms,
    "methods.industry.Fields": Fields,
    "methods.industry.Linear": Linear,
    "methods.leace.Leace": Leace,
    "text.embedding.SentenceModel": SentenceModel,
    "text.embedding.WordVectors": WordVectors,
}
BUILDERS: dict[int, Builders] = {1: CLASSES | MIGRATIONS, 2: CLASSES, 3: CLASSES}
