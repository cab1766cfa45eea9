"""Gendered words in English and Dutch, all in lower case."""

# The paper's Table 4: language, male word, female words, neutral word.
TABLE4: list[tuple[str, str, tuple[str, ...], str]] = [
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


# Masculine/feminine, swapped both ways. "her" becomes "his", as a résumé's is mostly possessive.
_PEOPLE = _pairs("""
    he/she his/her himself/herself mr/ms sir/madam man/woman men/women male/female males/females
    boy/girl boys/girls gentleman/lady gentlemen/ladies father/mother fathers/mothers dad/mum
    son/daughter sons/daughters brother/sister brothers/sisters husband/wife husbands/wives
    uncle/aunt nephew/niece grandfather/grandmother grandson/granddaughter boyfriend/girlfriend
    widower/widow fatherhood/motherhood
    hij/zij hijzelf/zijzelf meneer/mevrouw dhr/mevr heer/dame heren/dames mannen/vrouwen
    mannelijk/vrouwelijk mannelijke/vrouwelijke jongen/meisje jongens/meisjes vader/moeder
    vaders/moeders papa/mama zoon/dochter zonen/dochters broer/zus broers/zussen oom/tante opa/oma
    neef/nicht echtgenoot/echtgenote vriend/vriendin weduwnaar/weduwe vaderschap/moederschap
""")

# Words whose counterpart is taken, or mostly means something else, are swapped one way only.
# "zijn" stays, since it is mostly the verb "to be"; "haar" (also hair), "zij" and "ze" (also they)
# are mostly gendered in a résumé. "man" is both languages' word, and becomes the English "woman".
_ONE_WAY = _pairs("him/her hers/his mrs/mr mom/dad hem/haar haar/zijn ze/hij vrouw/man mw/dhr")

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

_BOTH_WAYS = _PEOPLE | _TITLES

# For the swap test: each word's counterpart in the other gender.
SWAPS: dict[str, str] = (
    _BOTH_WAYS | {her: his for his, her in _BOTH_WAYS.items()} | _ONE_WAY | _MARKED_TITLES
)

# Both forms of a job title to the unmarked one, which keeps the skill and loses the gender.
# They are in GENDERED too, so look here first and drop only the gendered words that are not here.
NEUTRAL_TITLES: dict[str, str] = {
    form: unmarked
    for unmarked, feminine in [*_TITLES.items(), *((u, f) for f, u in _MARKED_TITLES.items())]
    for form in (unmarked, feminine)
}

# These have no counterpart that would leave a text's meaning intact.
_UNPAIRED = """
    maternity paternity pregnant sorority fraternity alumna alumnae alumnus miss née housewife
    feminine masculine womanhood manhood
    zwanger zwangerschapsverlof bevallingsverlof moederschapsverlof vaderschapsverlof huisvrouw
    huisman mejuffrouw juffrouw juf
"""

GENDERED: frozenset[str] = frozenset(
    [*SWAPS, *SWAPS.values(), *_UNPAIRED.split()]
    + [word for _, male, female, _ in TABLE4 for word in (male, *female)]
)
