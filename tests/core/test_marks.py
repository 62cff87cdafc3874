import random

import pytest

from sketchdesk.core.gallery.marks import FACETS, recorded_marks, rules_out

VOCABULARY = "TAT SC scar mole left R arm neck cheek and , ; of dragon or UL back mark ear"
FITS = {
    "TAT NECK": ["tattoo", "Tattoos", "tattooed neck", "left side of neck", "dragon", "tat"],
    "SC R CHK": ["scar", "scarred face", "scar on the right cheek", "SC FACE", "Narbe rechts"],
    "TAT UL ARM": ["tattoo on left arm", "left upper arm tattoo", "tattooed arms"],
    "TAT RF ARM": ["right forearm tattoo", "tattoo right wrist"],
    "PRCD L EAR": ["earring", "pierced ears", "piercing", "no tattoos"],
    "MOLE LBUTK": ["moles", "mark on left hip"],
    "DISC FACE": ["birthmark on cheek", "birth mark", "dark spot"],
    "tattoo": ["neck tattoo", "TAT L HND", "dragon tattoo"],
    "SC R CHK TAT NECK": ["scar and tattoo", "neck tattoo; cheek scar", "tattoo left neck"],
    "Scar, LEFT cheek": ["left scar", "SC L CHK", "scar under left eye"],
    "tattoos on neck and left arm": ["TAT L ARM", "tattoo right of neck", "tattoo on neck or leg"],
    "tattoo left and right arm": ["TAT L ARM", "TAT R ARM"],
    "scar on chin, anchor on arm": ["arm tattoo", "anchor"],
    "tattoo of a hand": ["neck tattoo"],
    "scar above left eye": ["SC FHD", "scar left eyebrow"],
    "no tattoos": ["scar"],
    "no tattoos on face": ["tattoo"],
    "see file": ["scar", "tattoo"],
    "蝴蝶纹身": ["tattoo"],
    "Tätowierung am Hals": ["TAT NECK"],
    None: ["scar"],
}
RULED_OUT = {
    "TAT NECK": ["scar", "tattoo on arm", "scar and tattoo"],
    "SC R CHK": ["tattoo", "scar on left cheek", "scar on chin", "dragon"],
    "TAT UL ARM": ["tattoo right arm", "forearm tattoo"],
    "PRCD L EAR": ["pierced nose", "PRCD R EAR"],
    "SC R CHK TAT NECK": ["tattoo on cheek", "neck scar"],
    "cheek scar neck tattoo": ["tattoo on cheek", "neck scar"],
    "Scar, LEFT cheek": ["scar right cheek", "scar on chin"],
    "tattoos on neck and left arm": ["TAT R ARM", "scar on arm"],
    "no tattoos": ["tattoo"],
    "no marks": ["scar", "tattoo"],
}


@pytest.mark.parametrize(("table", "expected"), [(FITS, False), (RULED_OUT, True)])
def test_a_record_rules_out_only_what_it_contradicts(table, expected):
    pairs = [(record, wanted) for record, searches in table.items() for wanted in searches]
    assert [pair for pair in pairs if rules_out(*pair) != expected] == []


def test_no_text_rules_out_itself_nor_does_a_further_entry_rule_out_more():
    words = VOCABULARY.split()
    chance = random.Random(1)
    for _ in range(2000):
        text, more = (" ".join(chance.choices(words, k=chance.randint(1, 7))) for _ in "ab")
        assert not rules_out(text, text), text
        if recorded_marks(text):
            assert not rules_out(f"{more}; {text}", text), (text, more)


def test_the_facets_are_apart_and_fit_a_database_integer():
    kind, place, side = FACETS
    assert kind | place | side == kind + place + side < 2**63
