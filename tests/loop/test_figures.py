from datetime import date

import pytest

from loop.evidence.figures import agrees, is_stated, shortened
from loop.evidence.sandbox import run_programs

SATURDAY = "Saturday 2027-06-12"


@pytest.mark.parametrize(
    ("stated", "value"),
    [
        ("£30.12", "30.1178571428571"),
        ("30,12 €", "30.1178571428571"),
        ("$1,234.50", "1234.5"),
        ("2.68", "2.675"),
        ("2.67", "2.675"),
        ("−28", "-28"),
        ("-£28", "-28.0"),
        ("175 cm", "175.26"),
        ("175.3", "175.26 cm"),
        ("180°C", "180.4"),
        ("15%", "0.15"),
        ("15%", "15"),
        ("15%", "15.0%"),
        ("$1.2 million", "1187000"),
        ("3.5万元", "35000"),
        ("0.0000001", "1e-07"),
        ("three", "3"),
        ("六十三", "63"),
        ("5 ft 9 in", "(5, 9)"),
        ("9:05", "09:05"),
        ("Saturday", SATURDAY),
        ("Sat, June 12th, 2027", SATURDAY),
        ("the 12th of June", SATURDAY),
        ("2027-06-12", "12 June 2027"),
        ("2027年6月12日，星期六", SATURDAY),
        ("adair, may and watson", "['adair', 'may', 'watson']"),
        ("Plan B", "plan b"),
    ],
)
def test_the_same_value_agrees_however_it_is_written(stated, value):
    assert agrees(stated, value) is True


@pytest.mark.parametrize(
    ("stated", "value"),
    [
        ("£30.11", "30.1178571428571"),
        ("£30.10", "30.1178571428571"),
        ("£40", "36"),
        ("28", "-28"),
        ("1,234", "1243"),
        ("$1.3 million", "1187000"),
        ("two", "3"),
        ("9:05", "09:15"),
        ("5 ft 8 in", "5 ft 9 in"),
        ("Friday 12 June 2027", SATURDAY),
        ("Friday", "Saturday"),
        ("6 June 2027", SATURDAY),
        ("12 July", SATURDAY),
        ("6月12日周五", SATURDAY),
        ("2027-12-06", SATURDAY),
        ("may adair watson", "['adair', 'may', 'watson']"),
        ("adair may watson", "adair knot may watson"),
        ("1, 3, 2", "[1, 2, 3]"),
    ],
)
def test_a_slip_disagrees(stated, value):
    assert agrees(stated, value) is False


@pytest.mark.parametrize(
    ("stated", "value"),
    [
        ("3:30 pm", "15:30"),
        ("3 pm", "3 am"),
        ("3 pm", "15:00"),
        ("2 hours 30 minutes", "2.25"),
        ("3/4", "0.75"),
        ("1,200", "1187"),
        ("1.200", "1200"),
        ("yes", "True"),
        ("prime", "not prime"),
        ("Samstag, 12. Juni 2027", SATURDAY),
        ("Samstag", "Saturday"),
        ("Friday 12 June 2027", "12 June 2027"),
        ("12/06/2027", SATURDAY),
        ("5 km", "5000 m"),
    ],
)
def test_what_code_cannot_compare_is_left_open(stated, value):
    assert agrees(stated, value) is None


@pytest.mark.parametrize(
    ("stated", "draft", "found"),
    [
        ("1234.5", "It is **$1,234.50**.", True),
        ("2027-06-12", "On 12 June 2027.", True),
        ("12", "From 10-12.", True),
        ("63", "It is 630.", False),
        ("28", "It is -28.", False),
        ("Saturday 12 June", "Friday 12 June", False),
        ("a b c", "a c b", False),
    ],
)
def test_a_value_is_stated_only_if_the_draft_has_it(stated, draft, found):
    assert is_stated(stated, draft) is found


def test_the_sandbox_has_no_files_network_or_environment_and_keeps_its_limits(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    refused = [
        f"open({str(secret)!r}).read()",
        "import os\nos.environ['PATH']",
        "import socket",
        "while True: pass",
        "'x' * 10**9",
        "'x' * 10**5",
        "while True: print('x' * 1000)",
        "def f(): return f()\nf()",
        "10**5000",
    ]
    sound = ["import time\ntime.sleep(600)\nx = 2\nx * 3", "print(0.1 + 0.2 > 0.3)", "x"]
    *failed, slept, printed, apart = run_programs([*refused, *sound], date(2027, 1, 2))
    assert [(each.value, bool(each.error)) for each in failed] == [("", True)] * len(refused)
    assert (slept.value, printed.value) == ("6", "True")
    assert apart.error.startswith("NameError")


@pytest.mark.parametrize(
    ("value", "stated", "shown"),
    [
        ("30.1178571428571", "£230.30", "30.1179"),
        ("0.000123456789", "5", "0.0001235"),
        ("3.14159", "3.1415", "3.14159"),
        ("Saturday 2027-06-12", "Friday", "Saturday 2027-06-12"),
    ],
)
def test_a_value_is_shown_a_little_more_exactly_than_it_was_stated(value, stated, shown):
    assert shortened(value, stated) == shown
