"""Scars, marks and tattoos: what a text says about them, and when a record rules a search out.

A mark is one integer, with a bit for each kind, place and side that it could have. What the text
leaves open has all of its bits set, so "tattoo" fits "neck tattoo". The gallery stores these
integers: a change to the tables below needs a migration that reads the records again.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

# NCIC's codes and English, then German, French, Spanish and Dutch. A star stands for any ending.
_KINDS = {
    "tattoo": "tat tats tatt* tato* rtat ink inked sleeve teardrop* tatow* taetow* tatu* tatoe*",
    "scar": "sc scar scars scarr* scarif* burn burns burnt burned cut cuts slash* gash* stitch* "
    "wound* keloid* pock* acne rtat *narbe narben cicatri* litteken*",
    "piercing": "prcd pierc* peirc* earring* stud studs gauge* ohrring*",
    "mole": "mole moles wart warts beauty nevus naevus muttermal* leberfleck* lunar* moedervlek*",
    "birthmark": "disc discol* birthmark* birth stain* vitiligo pigment* blotch* muttermal* "
    "feuermal* naissance mancha* moedervlek*",
    "freckles": "freckl* sommerspross* rousseur pecas sproet*",
    "needle marks": "nm needle* track tracks",
    "missing": "miss missing amput* art artificial prosthe* fehl* manqu*",
    "dimple": "dimp dimpl* cleft clef harelip",
    "glasses": "glasses eyeglasses spectacles lenses brille* lunettes gafas bril",
    "other": "frc fractur* broken crooked crip blnd blind deaf caul cauliflower extr shrt limp* "
    "humpback* deform*",
}
# Each line: the spots that the words cover. Neighbours overlap where witnesses would differ.
_FACE = "forehead brow eye nose cheek lip chin"
_PLACES = {
    "forehead": "fhd forehead stirn frente voorhoofd",
    "forehead brow cheek": "temple schlafe tempe sien",
    "forehead brow eye": "aboveeye",
    "ear neck scalp": "behindear",
    "brow": "brow eyebrow augenbraue sourcil ceja wenkbrauw",
    "eye brow cheek": "eye eyelid auge augen oeil yeux ojo oog",
    "nose": "nose nostril septum nase nez nariz neus",
    "cheek": "chk cheek cheekbone wange joue mejilla wang",
    "lip": "lip ulip llip mouth tongue tongu tooth teeth lippe mund levre bouche labio boca",
    "chin": "chin kinn menton barbilla kin",
    "chin cheek": "jaw jawline kiefer machoire mandibula",
    "ear": "ear earlobe earring ohr ohren oreille oreja oor",
    f"{_FACE} ear": "face facial gesicht visage cara rostro gezicht",
    "scalp forehead": "scalp hairline",
    f"{_FACE} ear scalp": "head kopf tete cabeza hoofd",
    "neck": "neck throat nape hals nacken cou nuque cuello nek",
    "shoulder": "shld shoulder schulter epaule hombro schouder",
    "upperarm": "upperarm bicep tricep oberarm bovenarm",
    "elbow": "elb elbow ellbogen ellenbogen coude codo",
    "forearm wrist": "farm forearm unterarm antebrazo onderarm",
    "wrist": "wrs wrist handgelenk poignet muneca pols",
    "shoulder upperarm elbow forearm wrist": "arm bras brazo",
    "hand finger wrist": "hnd hand palm handrucken mano",
    "finger": "fgr fjt finger thumb knuckle daumen doigt dedo vinger",
    "chest": "chest brst breast nip nippl nipple collarbone brust poitrine pecho borst",
    "abdomen": "abdom abdomen abdominal stomach belly navel bauch ventre buik",
    "back": "back spine rucken dos espalda rug",
    "chest abdomen back": "torso rib",
    "hip": "hip butk buttk buttock groin gntls genital penis hufte hanche cadera",
    "thigh": "thgh thigh oberschenkel cuisse muslo",
    "knee": "knee knie genou rodilla",
    "calf": "calf calves shin wade unterschenkel mollet",
    "ankle": "ankl ankle knochel cheville tobillo",
    "thigh knee calf ankle": "leg bein jambe pierna",
    "foot ankle": "foot feet ft toe heel fuss pied voet",
}
_SIDES = {
    "left": "l lt lft lf ul left links linke* gauche izq* both bilateral",
    "right": "r rt rgt rf ur right rechts rechte* droit droite derech* both bilateral",
}
_ANY_KIND = frozenset({"mark", "marks", "marking", "markings", "smt", "spot", "spots"})
_NOT = frozenset({"no", "not", "none", "without", "kein", "keine", "sans", "aucun", "sin", "geen"})
_FILLERS = frozenset(
    re.findall(
        r"\w+",
        "a an the of on at in to by his her their has with or near over under above below behind "
        "across around side area upper up lower low inner outer front rear top small large big "
        "long old faint visible known one two several multiple am auf der dem im sur la le de el "
        "en op",
    )
)
_REWORDINGS = [
    (re.compile(pattern), words)
    for pattern, words in (
        # A picture of a hand is not a place.
        (r'\b(tat\w*) (?:of|showing|reading|saying) .*?(?= (?:on|at|in) |[;,\n]|$)', r"\1 design"),
        (r'["“].*?["”]', " design "),
        (r"\b([lr]) ?f arm\b", r"\1 forearm"),
        (r"\bu([lr]) arm\b", r"\1 upperarm"),
        (r"\bupper (left |right )?arm", r"\1upperarm"),
        (r"\b(?:lower |fore ?)(left |right )?arm", r"\1forearm"),
        (r"\bback of\b", ""),
        (r"\bbehind (.{,12})\bear\b", r"\1behindear"),
        (r"\b(?:above|over) (.{,12})\beye(?:brow)?\b", r"\1aboveeye"),
        (r"\b([lr])(?=(?:brst|butk|thgh|shld|ankl|calf|knee|foot|chk|hnd|fgr|wrs)\b)", r"\1 "),
    )
]  # fmt: skip
_NEW_ENTRY = re.compile(r"[;|\n]")
_NEW_PHRASE = re.compile(r"[,/&+]|(?<=\w{3})\.|\b(?:and|also|plus|but|und|et|y)\b")


def _bits(table: Mapping[str, str], first: int, *, spots: bool) -> tuple[dict[str, int], int]:
    """The bits of each word, and all of the table's bits."""
    bit_of: dict[str, int] = {}
    by_word: dict[str, int] = {}
    for names, words in table.items():
        for name in names.split() if spots else [names]:
            bit = bit_of.setdefault(name, 1 << (first + len(bit_of)))
            by_word |= {word: by_word.get(word, 0) | bit for word in words.split()}
    return by_word, sum(bit_of.values())


_SIDE_WORDS, SIDE = _bits(_SIDES, 0, spots=False)
_KIND_WORDS, KIND = _bits(_KINDS, 2, spots=False)
_PLACE_WORDS, PLACE = _bits(_PLACES, 20, spots=True)
_WORDS = (_SIDE_WORDS, _KIND_WORDS, _PLACE_WORDS, {f"{w}s": b for w, b in _PLACE_WORDS.items()})
_TATTOO, _OTHER = _KIND_WORDS["tat"], _KIND_WORDS["frc"]
FACETS = (KIND, PLACE, SIDE)
"""Two marks may be the same one if they share a bit in each of these."""


def recorded_marks(text: str | None) -> tuple[int, ...]:
    """The marks in a person's record. Empty if it tells nothing, and so rules nothing out."""
    marks, denied = set(), 0
    for phrase in _phrases(text or ""):
        if not phrase.is_denial:
            # Words that we do not know may name anything, also beside a kind that we do know.
            kind = phrase.bits & KIND and phrase.has_other_words
            marks.add(_opened(phrase.bits | (_OTHER if kind else 0)))
        elif not phrase.bits & (PLACE | SIDE) and not phrase.has_other_words:
            denied |= phrase.bits or (KIND if phrase.says_mark else 0)
    if denied and not marks:
        marks.add(_opened(0) & ~denied)
    return () if _opened(0) in marks else tuple(sorted(marks))


def wanted_marks(text: str) -> tuple[int, ...]:
    """The marks that a search asks for. A word such as "dragon" may be a tattoo's design."""
    marks = set()
    for phrase in _phrases(text):
        is_design = phrase.has_other_words and not (phrase.bits & KIND or phrase.says_mark)
        if not phrase.is_denial:
            marks.add(_opened(phrase.bits | (_TATTOO | _OTHER if is_design else 0)))
    return tuple(sorted(marks))


def rules_out(record: str | None, wanted: str) -> bool:
    """Whether the record lists the person's marks, and none of them can be one that is wanted."""
    marks = recorded_marks(record)
    return bool(marks) and not all(
        any(all(mark & one & facet for facet in FACETS) for mark in marks)
        for one in wanted_marks(wanted)
    )


@dataclass
class _Phrase:
    bits: int = 0
    has_other_words: bool = False
    says_mark: bool = False
    is_denial: bool = False


def _opened(bits: int) -> int:
    return bits | sum(facet for facet in FACETS if not bits & facet)


def _phrases(text: str) -> Iterator[_Phrase]:
    text = unicodedata.normalize("NFKD", text.casefold())
    text = re.sub("[\u0300-\u036f]", "", re.sub(r"[ \t_-]+", " ", text))
    for pattern, rewording in _REWORDINGS:
        text = pattern.sub(rewording, text)
    for entry in _NEW_ENTRY.split(text):
        phrases: list[_Phrase] = []
        for words in (run for part in _NEW_PHRASE.split(entry) for run in _runs(part)):
            phrase, last = _phrase(words), phrases[-1] if phrases else None
            stands_alone = phrase.has_other_words or phrase.says_mark or phrase.is_denial
            if last is None or phrase.bits & KIND or stands_alone:
                phrases.append(phrase)
            elif last.bits & PLACE and phrase.bits & PLACE:  # "tattoos on neck and left arm"
                phrase.bits |= last.bits & KIND
                phrase.is_denial = last.is_denial
                phrases.append(phrase)
            else:  # "scar, left cheek"
                last.bits |= phrase.bits
        yield from phrases


def _runs(text: str) -> Iterator[list[str]]:
    """Parts "SC R CHK TAT NECK" and "cheek scar neck tattoo" where their pattern starts again."""
    words = re.findall(r"[^\W\d_]+", text)
    start = seen = lead = 0
    for index, word in enumerate(words):
        bits = _meaning(word)
        if bits & lead and seen & KIND and seen & PLACE and "or" not in words:
            yield words[start:index]
            start, seen = index, 0
        lead = lead or (KIND if bits & KIND else bits and PLACE | SIDE)
        seen |= bits
    if words:
        yield words[start:]


def _phrase(words: list[str]) -> _Phrase:
    phrase = _Phrase(is_denial=words[0] in _NOT, says_mark=not _ANY_KIND.isdisjoint(words))
    for word in words:
        phrase.bits |= (bits := _meaning(word))
        phrase.has_other_words |= not (bits or word in _FILLERS or word in _ANY_KIND | _NOT)
    sides, places = (sum(bool(_meaning(word) & facet) for word in words) for facet in (SIDE, PLACE))
    if places > max(sides, 1):  # In "left arm chest" the side is not that of both.
        phrase.bits &= ~SIDE
    return phrase


@lru_cache(maxsize=10_000)
def _meaning(word: str) -> int:
    word = word[:40]
    forms = [word, *(f"{word[:n]}*" for n in range(3, len(word) + 1)), f"*{word[-5:]}"]
    bits = 0
    for table in _WORDS:
        for form in forms:
            bits |= table.get(form, 0)
    return bits
