import math

import pytest

ACTIVITY = "user,topic\nann,:topic\n"


def discounts(semum, extend, engine="index"):
    interests = semum.profile("ann", weighting="cf", extend=extend, engine=engine).interests
    return {each.label: each.weight / interests[0].weight for each in interests[1:]}


@pytest.mark.parametrize("engine", ["index", "sparql"])
def test_wikidata_classes_and_properties_extend_as_those_of_dbpedia(world, engine):
    turtle = """
        :topic wdt:P31 :film ; wdt:P57 :hitch ; wdt:P910 :category ; <http://www.wikidata.org/prop/P57> :statement .
        :a wdt:P31 :film . :b wdt:P31 :film . :c wdt:P279 :film . :d wdt:P279 :film . :e wdt:P279 :film .
    """
    semum = world(turtle, table=ACTIVITY)
    assert discounts(semum, "class", engine) == pytest.approx({"film": 1 / (2 * math.log(3) ** 2)})
    assert discounts(semum, "category,property", engine) == pytest.approx({"hitch": 1 / 2})


@pytest.mark.parametrize("engine", ["index", "sparql"])
def test_the_parents_in_a_taxonomy_are_categories(world, engine):
    turtle = """
        :topic a skos:Concept ; skos:inScheme :menu ; skos:broader :coffee ; skos:related :milk .
        :a skos:broader :coffee . :b skos:broader :coffee . :italian skos:narrower :topic .
    """
    semum = world(turtle, table=ACTIVITY)
    assert discounts(semum, "category", engine) == pytest.approx({"coffee": 1 / (2 * math.log(3)), "italian": 1 / 2})
    assert discounts(semum, "property", engine) == pytest.approx({"milk": 1 / 2})


def test_between_categories_broader_is_a_property(world):
    semum = world(":topic a skos:Concept ; skos:broader :films . :psycho dct:subject :topic .", table=ACTIVITY)
    assert discounts(semum, "category") == {}
    assert discounts(semum, "property") == pytest.approx({"films": 1 / 2})


def test_counts_of_the_full_source_replace_those_of_a_slice(world):
    turtle = """
        :topic dct:subject :category ; a :class ; :link :other .
        :category su:memberCount 100 ; su:subgroupCount 10 . :class su:memberCount 50 . :link su:useCount 1000 .
    """
    expected = {"category": math.log(100) * math.log(10), "class": math.log(50), "other": math.log(1000)}
    found = discounts(world(turtle, table=ACTIVITY), "category,class,property")
    assert found == pytest.approx({name: 1 / (2 * divisor) for name, divisor in expected.items()})
