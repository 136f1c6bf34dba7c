import re

import pyoxigraph
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from semum import bundle
from semum.store.rules import FUNCTIONS, Rule, Rules


@pytest.mark.parametrize(
    "path", sorted(bundle.QUERIES.rglob("*.rq")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_every_query_file_is_described_and_valid_as_it_stands(path):
    text = path.read_text(encoding="utf-8")
    assert text.startswith("# ")
    text = re.sub(r"(?<=LIMIT )\$\w+|(?<=\()\$\w+(?= AS)", "1", text)  # where SPARQL may take no variable
    assert pyoxigraph.Store().query(text, custom_functions=FUNCTIONS) is not None


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    (folder / "t").mkdir()
    files = {
        "echo": "# Says $word.\nSELECT ?one ?row ?fixed { BIND($word AS ?one) VALUES ?row {}\n#include t/fixed\n}",
        "fixed": "PREFIX x: <urn:x#$word>\nSELECT * WHERE { BIND(CONCAT('$word', STR(x:)) AS ?fixed) } # $unknown",
        "either": "SELECT ?n WHERE {\n  #select $cases\n}",
        "number": "SELECT ?n WHERE { BIND($n AS ?n) }",
    }
    for name, text in files.items():
        (folder / "t" / f"{name}.rq").write_text(text)
    return Rules([folder], {})


def run(rules, rule):
    return [[term.value for term in row] for row in pyoxigraph.Store().query(rules.compose(rule))]


@given(st.text())
@example('" AS ?one) } #')
@example("\\u0022 $word\n#include t/fixed\nVALUES ?row {}")
def test_text_stays_text(rules, word):
    assert run(rules, Rule("t/echo", word=word, row=[word])) == [[word, word, "$wordurn:x#$word"]]


def test_a_list_of_rules_is_a_union_and_numbers_are_exact(rules):
    numbers = [0.1, -2.5e-300, 1e22, float("inf")]
    rows = run(rules, Rule("t/either", cases=[Rule("t/number", n=number) for number in numbers]))
    assert {float(number) for (number,) in rows} == set(numbers)
