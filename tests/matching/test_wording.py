"""Names that only look alike stay apart, and spellings of one name do not."""

import random

import pyarrow as pa
import pytest

import termweight as tw

OTHERS = ["Fennel Row Bakery", "Quarry Lane Motors", "Tidewell Paper Mill"]
DIFFERENT = [
    ("Growth Fund II", "Growth Fund III"),
    ("Growth Fund I", "Growth Fund II"),
    ("Galaxy S21", "Galaxy S21+"),
    ("Programming in C", "Programming in C++"),
    ("The parcel was left at the front door", "The parcel was not left at the front door"),
    ("Growth Fund", "Growth Fund 2019"),
    ("Block 3 Flat 7", "Block 7 Flat 3"),
    ("Northern Rail Freight", "Southern Rail Freight"),
    ("Northeastern University Press", "Northwestern University Press"),
    ("Alder International Holdings Limited", "Elder International Holdings Limited"),
    ("Central Bank of Iran", "Central Bank of Iraq"),
    ("Vitamin C Tablets 500mg", "Vitamin D Tablets 500mg"),
    ("Daniel Okafor", "Daniela Okafor"),
    ("Mr John Smith", "Mrs John Smith"),
    ("Banque de l'Est", "Banque de l'Ouest"),
    ("Северный торговый дом", "Южный торговый дом"),
    ("上海东方贸易有限公司", "上海西方贸易有限公司"),
    ("مدرسة النور ١", "مدرسة النور ٢"),
    ("Bank of Ireland", "Bank of Iceland"),
    ("Boston Medical Centre", "Bolton Medical Centre"),
    ("Barton Savings Bank", "Burton Savings Bank"),
    ("Delta Heating Supplies", "Delta Seating Supplies"),
    ("Central Bank of Mali", "Central Bank of Malawi"),
    ("Typical User Licence", "Atypical User Licence"),
    ("Carl Jennings", "Carol Jennings"),
    ("Louis Fontaine", "Louise Fontaine"),
    ("Roberto Alvarez", "Roberta Alvarez"),
    ("Anna Park", "Anna Parker"),
    ("Иванов Иван Петрович", "Иванов Петр Иванович"),
    ("C", "C#"),
    ("C#", "C++"),
    ("-5 C", "5 C"),
    ("Blood type A", "Blood type A-"),
    ("Gift card $50", "Gift card €50"),
    ("Age <18", "Age >18"),
    ("Virginia State", "West Virginia State"),
    ("Bank of Scotland", "Royal Bank of Scotland"),
    ("Samoa", "American Samoa"),
    ("Peter Lang", "Peter Lang Jr."),
    ("iPhone 13 Pro 128GB", "iPhone 13 Pro Max 128GB"),
    ("中国银行", "中国人民银行"),
    ("Guinea", "Guinea-Bissau"),
    ("Bank of Guinea-Bissau", "Bank of Guinea"),
    ("Jean Dupont", "Jean-Pierre Dupont"),
]
SAME = [
    ("Harbour Lane Bakery Ltd", "Harbor Lane Bakery"),
    ("Acme Widgets Ltd", "Acme Widgets Limited"),
    ("Silver Birch Software", "Silverbirch Software Inc"),
    ("John A. Smith", "Smith, John"),
    ("Univ of Michigan", "University of Michigan"),
    ("Growth Fund II", "Growth Fund 2"),
    ("Oakmere Timber Yard", "Oakmere Timbre Yard"),
    ("ООО Ромашка", "Ромашка"),
    ("Katherine O'Neill", "Catherine ONeill"),
    ("Pinnacle Insurance", "Pinnacle Insurence"),
    ("Sara Whitaker", "Sarah Whitaker"),
    ("First Baptist Church of Dover", "1st Baptist Church of Dover"),
    ("West Ogden Avenue Garage", "W. Ogden Avenue Garage"),
    ("Room #12", "Room 12"),
    ("Guinea Bissau", "Guinea-Bissau"),
    ("St-Denis Library", "Saint-Denis Library"),
    ("Jörg Lindemann", "Joerg Lindemann"),
    ("Weingut Grünhäuser Hof", "Weingut Gruenhaeuser Hof"),
    ("Cable A-5", "Cable A5"),
    ("Virgin Olive Oil 1.5 l", "Virgin olive oil 1,5 l"),
    ("北京华信科技有限公司", "北京华信科技股份有限公司"),
    ("شركة النور للتجارة", "شركه النور للتجارة"),
]


@pytest.mark.parametrize(("one", "other"), DIFFERENT + SAME)
def test_every_job_tells_them_apart(one, other):
    same = (one, other) in SAME
    assert (tw.dedupe([one, other, *OTHERS])["group"][:2] == [0, 0]) == same
    assert (tw.match([one], [other, *OTHERS])["right_id"] == [0]) == same
    assert (tw.match([one, other, *OTHERS])[0].right_id == 1) == same


def test_a_name_between_two_does_not_join_them():
    groups = tw.dedupe(["Northern Rail Freight", "Rail Freight", "Southern Rail Freight"])["group"]
    assert groups[0] != groups[2]


def test_a_stray_letter_is_forgiven_where_the_list_is_full_of_them():
    chance = random.Random(0)
    right = [f"{''.join(chance.choices('bdglmnpr', k=8))} Road" for _ in range(40)]
    left = [f"{name[:3]}x{name[4:]}" for name in right]
    assert tw.match(left, right)["right_id"] == [*range(40)]
    assert tw.match(left[:1], right)["right_id"] == [None]


def test_a_few_letters_that_no_word_would_have_show_that_any_may_be_stray():
    right = ["Harbour Bakery", "Lantern Hotel", "Meadow Dairy", "Oak Tree Inn", "Bolton Motors"]
    left = ["Harbour Bakxry", "Lantprn Hotel", "Meadgw Dairy", "Oak Trfe Inn", "Bolkon Motors"]
    assert tw.match(left, right)["right_id"] == [0, 1, 2, 3, 4]
    assert tw.dedupe(left + right)["group"] == [0, 1, 2, 3, 4] * 2
    assert tw.match(left[2:], right)["right_id"] == [None] * 3


def test_a_few_real_words_that_look_alike_do_not():
    left = ["Bank of Ireland", "Boston Motors", "Barton Dairy", "Delta Heating", "Marco Bellini"]
    right = ["Bank of Iceland", "Bolton Motors", "Burton Dairy", "Delta Seating", "Mario Bellini"]
    assert tw.match(left, right)["right_id"] == [None] * 5


def test_a_name_does_not_match_by_differing_more_than_one_that_is_ruled_out():
    left = ["Kestrel Valley Riverside Rowing Club"]
    right = [
        "Kestrel Valley Riverside Tennis Club",
        "Kestrel Valley Riverside Inn Bar Grill Rooms",
    ]
    assert tw.match(left, [right[1], *OTHERS])["right_id"] == [0]
    assert tw.match(left, [*right, *OTHERS])["right_id"] == [None]


def test_in_freely_worded_lists_a_name_between_two_others_has_no_match():
    chance = random.Random(0)
    stems = ["".join(chance.choices("bdglmnpraeiou", k=14)) for _ in range(120)]
    left = [*(f"{stem} kit" for stem in stems), "Kestrel Valley Lamp Red"]
    right = [*(f"{stem} set" for stem in stems), "Kestrel Valley Lamp Tan"]
    assert tw.match(left, right)["right_id"] == [*range(121)]
    assert tw.match(left, [*right, "Kestrel Valley Lamp Sky"])["right_id"] == [*range(120), None]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Müller", "Mueller"),
        ("Muller", "MÜLLER"),
        ("Baer", "Bär"),
        ("Åsbø", "Aasboe"),
        ("Łoś", "Los"),
    ],
)
def test_cells_are_equal_if_one_spells_out_the_letters_of_the_other(one, other):
    people = pa.table({"surname": [one, other, "Weber"], "town": ["Bonn", "Bonn", "Kiel"]})
    assert tw.match(people[:1], people[1:])["score"] == [1]
    assert tw.dedupe(people)["group"] == [0, 0, 2]


def test_a_given_threshold():
    funds = ["Growth Fund II", "Growth Fund III"]
    assert tw.dedupe(funds, min_score=0.6)["group"] == [0, 1]
    assert tw.dedupe(funds, min_score=0.5)["group"] == [0, 0]
    assert tw.match(funds[:1], funds[1:], min_score=0.6)["right_id"] == [0]


@pytest.mark.parametrize("blank", ["N/A", "n.a.", "NULL", "(unknown)", "-", "неизвестно", "不明"])
def test_placeholders_are_blank(blank):
    assert tw.dedupe([blank, "tea", blank, "Tea"])["group"] == [0, 1, 2, 1]
    assert tw.match([blank], [blank, "tea"], min_score=0)["right_id"] == [None]
