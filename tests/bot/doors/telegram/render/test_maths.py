import pytest

from bot.core.markdown import read_markdown


def shown(text):
    return "".join(run.text for run in read_markdown(text))


@pytest.mark.parametrize(
    ("reply", "readable"),
    [
        (r"Use \(x = \frac{-b \pm \sqrt{d}}{2a}\).", "Use x = (-b ±√d)/(2a)."),
        (r"设$x^2=4$，则\(a_1 = x^{n+1}\)", "设x²=4，则a₁ = xⁿ⁺¹"),
        (r"$$\frac{1}{2}mv^2 + e^{i\pi}$$", "(1/2)mv² + e^(iπ)"),
        (r"\[\sqrt[3]{a+b} \le \binom{n}{k}\]", "³√(a+b) ≤C(n, k)"),
        (r"\(f''(x) = 50\% \unheardof\)", "f''(x) = 50% unheardof"),
        ("So:\n\\[\nx * y * z\n- 1 = 2\n\\]\nDone.", "So:\nx * y * z\n- 1 = 2\nDone."),
    ],
)
def test_a_formula_is_readable_and_means_the_same(reply, readable):
    assert shown(reply) == readable


@pytest.mark.parametrize(
    "text",
    ["From $5 to $10.", "$5-$10", "$HOME_DIR/$USER", r"See \[1\].", r"s/\(a\)/b/", r"\(\frac{\)"],
)
def test_what_is_no_formula_or_a_broken_one_stays_as_it_is(text):
    assert shown(text) == text


def test_latex_in_code_stays_source():
    assert shown("`$x^2$`\n```tex\n\\(x^2\\)\n```") == "$x^2$\n\\(x^2\\)"
