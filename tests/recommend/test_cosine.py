import pytest

from semum import Activity, Item, NotFound


@pytest.fixture
def shop(semum):
    items = [Item(id, topics=("dbr:Jazz",)) for id in ("b", "a", "é", "Z", "owned")] + [
        Item("far", topics=("dbr:Golf",))
    ]
    semum.import_data(items, [Activity("ann", item="owned"), Activity("bob", topics=("dbr:Golf",))])
    return semum


def ids(semum, user="ann", **options):
    return [each.item for each in semum.recommend(user, "cosine", **options)]


@pytest.mark.parametrize("engine", ["index", "sparql"])
def test_ties_go_by_id_and_seen_and_unrelated_items_are_left_out(shop, engine):
    assert ids(shop, engine=engine) == ["Z", "a", "b", "é"]
    assert ids(shop, engine=engine, limit=2) == ["Z", "a"]
    assert ids(shop, engine=engine, candidates=["é", "b", "owned", "far", "unheard of"]) == ["b", "é"]
    assert ids(shop, engine=engine, candidates=[]) == []


def test_everybody_gets_what_each_would(demo):
    everybody = dict(demo.recommend_all("cosine"))
    assert list(everybody) == demo.people()
    for user, ranked in everybody.items():
        alone = demo.recommend(user, "cosine")
        assert [(each.item, each.score) for each in ranked] == [
            (each.item, pytest.approx(each.score)) for each in alone
        ]


def test_a_removed_item_is_not_recommended_but_still_counts(shop):
    shop.remove_items("a", "owned")
    assert ids(shop) == ["Z", "b", "é"]
    with pytest.raises(NotFound, match="no item 'a'"):
        shop.remove_items("b", "a")
    shop.import_data([Item("a", topics=("dbr:Jazz",))])
    assert ids(shop) == ["Z", "a", "b", "é"]


def test_describing_an_item_again_changes_the_profiles_of_those_who_acted_on_it(shop):
    shop.import_data([Item("owned", topics=("dbr:Golf",))])
    assert ids(shop) == ["far"]


def test_reasons_are_the_terms_of_the_cosine(semum, file):
    facts = "".join(
        f"<http://example.org/{name}> <http://example.org/genre> <http://example.org/Bebop> .\n"
        for name in ("Monk", "Bird")
    )
    semum.load_knowledge(file("kb.nt", facts))
    monk, bird = "http://example.org/Monk", "http://example.org/Bird"
    semum.import_data([Item("duo", topics=(monk, bird)), Activity("ann", topics=(monk,))])
    [duo] = semum.recommend("ann", "cosine", weighting="cf")
    assert [reason.text for reason in duo.because] == ["you like Monk", "Bebop, as with Monk"]
    assert [reason.share for reason in duo.because] == pytest.approx([2 / 3, 1 / 3])


def test_an_item_is_not_given_as_its_own_reason(semum, file):
    monk, bird = "http://example.org/Monk", "http://example.org/Bird"
    semum.load_knowledge(file("kb.nt", f"<{monk}> <http://example.org/playedWith> <{bird}> ."))
    semum.import_data([Item("bird", topics=(bird,)), Activity("ann", topics=(monk,))])
    assert [reason.text for reason in semum.recommend("ann", "cosine")[0].because] == ["connected with Monk"]


def test_reasons_use_a_label_that_comes_later(shop, file):
    assert shop.recommend("ann", "cosine")[0].because[0].text == "you like Jazz"
    label = '<http://dbpedia.org/resource/Jazz> <http://www.w3.org/2000/01/rdf-schema#label> "Jazz music"@en .'
    shop.load_knowledge(file("label.nt", label))
    assert shop.recommend("ann", "cosine")[0].because[0].text == "you like Jazz music"


def test_reasons_spell_a_local_concept_as_each_person_does(semum):
    people = [Activity("ann", keywords=("Zydeco",)), Activity("bob", keywords=("ZYDECO",))]
    semum.import_data([Item("record", keywords=("zydeco",))], people)
    texts = [semum.recommend(user, "cosine")[0].because[0].text for user in ("ann", "bob", "ann")]
    assert texts == ["you like Zydeco", "you like ZYDECO", "you like Zydeco"]
