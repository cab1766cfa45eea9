"""Gendered words and job words in English and Dutch, all in lower case."""

from importlib.resources import files

type Substitution = tuple[str, str, tuple[str, ...], str]
"""A language, a male word, its female words, and the neutral word that replaces them."""

# The paper's Table 4.
TABLE4: list[Substitution] = [
    ("en", "he", ("she",), "they"),
    ("en", "his", ("hers",), "theirs"),
    ("en", "himself", ("herself",), "themselves"),
    ("en", "male", ("female",), "person"),
    ("en", "boy", ("girl",), "person"),
    ("en", "man", ("woman",), "person"),
    ("nl", "hij", ("zij", "ze"), "u"),
    ("nl", "zijn", ("haar",), "uw"),
    ("nl", "hijzelf", ("zijzelf",), "uzelf"),
    ("nl", "jongen", ("meisje",), "persoon"),
    ("nl", "man", ("vrouw",), "persoon"),
]


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("/") for pair in text.split())


# Masculine/feminine, as everywhere below. These can describe the writer of a résumé.
_PRONOUNS = _pairs("he/she him/her his/her himself/herself hij/zij hem/haar hijzelf/zijzelf")
PARTNERS = _pairs("husband/wife boyfriend/girlfriend echtgenoot/echtgenote")
PEOPLE = PARTNERS | _pairs("""
    man/woman male/female boy/girl father/mother dad/mum son/daughter brother/sister uncle/aunt
    grandfather/grandmother widower/widow fatherhood/motherhood alumnus/alumna
    mannelijk/vrouwelijk jongen/meisje vader/moeder papa/mama zoon/dochter broer/zus oom/tante
    opa/oma weduwnaar/weduwe vaderschap/moederschap vaderschapsverlof/zwangerschapsverlof
""")
_ADDRESS = _pairs("mr/ms meneer/mevrouw dhr/mevr")

# Stand-in first names, common in both languages.
NAMES = _pairs("thomas/anna david/laura peter/sarah daniel/emma michael/sophie robert/linda")

_TITLES = _pairs("""
    waiter/waitress actor/actress salesman/saleswoman businessman/businesswoman
    chairman/chairwoman spokesman/spokeswoman policeman/policewoman foreman/forewoman
    craftsman/craftswoman postman/postwoman barman/barmaid headmaster/headmistress
    landlord/landlady masseur/masseuse
    medewerker/medewerkster verpleger/verpleegster verzorger/verzorgster verkoper/verkoopster
    inkoper/inkoopster schoonmaker/schoonmaakster leraar/lerares onderwijzer/onderwijzeres
    secretaris/secretaresse directeur/directrice adviseur/adviseuse boekhouder/boekhoudster
    beveiliger/beveiligster politieagent/politieagente vormgever/vormgeefster kok/kokkin
    teamleider/teamleidster begeleider/begeleidster gastheer/gastvrouw voorman/voorvrouw
    woordvoerder/woordvoerster laborant/laborante onderzoeker/onderzoekster kapper/kapster
    schrijver/schrijfster redacteur/redactrice acteur/actrice zakenman/zakenvrouw
    assistent/assistente personeelsassistent/personeelsassistente voorzitter/voorzitster
    subsidiemedewerker/subsidiemedewerkster magazijnmedewerker/magazijnmedewerkster
    productiemedewerker/productiemedewerkster klantenservicemedewerker/klantenservicemedewerkster
""")

# Feminine/unmarked, one way only: the second is also a neutral English word.
_MARKED_TITLES = _pairs("""
    hostess/host stewardess/steward receptioniste/receptionist journaliste/journalist
    juriste/jurist studente/student docente/docent
""")

# For the paired test: what a word becomes in a woman's résumé, and in a man's.
AS_WOMAN = _PRONOUNS | PEOPLE | _ADDRESS | _TITLES | {"zijn": "haar"}
AS_MAN = {feminine: masculine for masculine, feminine in AS_WOMAN.items()} | _MARKED_TITLES
AS_MAN |= _pairs("hers/his mrs/mr miss/mr mom/dad ze/hij vrouw/man mw/dhr")

# Both forms of a job title to the unmarked one, which keeps the skill and loses the gender.
# They are in GENDERED too, so look here first and drop only the gendered words that are not here.
NEUTRAL_TITLES = {feminine: unmarked for unmarked, feminine in _TITLES.items()} | _MARKED_TITLES
NEUTRAL_TITLES |= {unmarked: unmarked for unmarked in NEUTRAL_TITLES.values()}

# These mostly speak of other people ("women's health"), or have no counterpart.
_UNPAIRED = """
    men women males females boys girls sir madam gentleman lady gentlemen ladies fathers mothers
    sons daughters brothers sisters husbands wives nephew niece grandson granddaughter maternity
    paternity pregnant sorority fraternity alumnae née housewife feminine masculine womanhood
    manhood
    heer dame heren dames mannen vrouwen mannelijke vrouwelijke jongens meisjes vaders moeders
    zonen dochters broers zussen neef nicht vriend vriendin zwanger bevallingsverlof
    moederschapsverlof huisvrouw huisman mejuffrouw juffrouw juf
"""

GENDERED = frozenset([*AS_WOMAN, *AS_MAN, *AS_MAN.values(), *_UNPAIRED.split()])


def job_words() -> list[str]:
    """The only words that a report may print, occupations first. None is a person's name."""
    lines = (files(__package__) / "job_words.txt").read_text(encoding="utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]
