import pytest

from semum import Semum
from semum.errors import BadOption
from semum.knowledge.relations import readings

EX = "http://example.org/"
RELATED = "SELECT ?a ?r ?b { GRAPH su:ontology { ?r a su:Relation } GRAPH su:links { ?a ?r ?b } }"


def related(semum):
    return {" ".join(term.removeprefix(EX).rpartition("#")[2] for term in row) for row in semum.query(RELATED)}


@pytest.fixture(scope="module")
def facts(world):
    return world("""
        :marnie a dbo:Film ; dbo:director :hitch ; dbo:starring :hitch ; dbo:country :usa ; dbo:genre "thriller" .
        :vertigo wdt:P161 :novak . :dune <https://schema.org/author> :herbert . :jazz skos:broader :music, :jazz .
        :rome a dbo:City ; dbo:country :italy . :hitch dbo:birthPlace :london .
        :brewedBy rdfs:subPropertyOf su:createdBy . :stout :brewedBy :arthur .
    """)


def test_properties_of_every_vocabulary_map_to_relations_in_both_directions(facts):
    assert related(facts) == {
        *(
            "marnie createdBy hitch",
            "hitch created marnie",
            "marnie hasContributor hitch",
            "hitch contributedTo marnie",
        ),
        *(
            "vertigo hasContributor novak",
            "novak contributedTo vertigo",
            "dune createdBy herbert",
            "herbert created dune",
        ),
        *("jazz broader music", "music narrower jazz", "rome broader italy", "italy narrower rome"),
        *("stout createdBy arthur", "arthur created stout"),
    }


def test_relations_read_as_sentences(facts):
    sentences = ["hitch directed marnie", "marnie was directed by hitch", "novak starred in vertigo"]
    sentences += ["herbert wrote dune", "music includes jazz", "stout was created by arthur"]
    pairs = [(EX + sentence.split()[0], EX + sentence.split()[-1]) for sentence in sentences]
    with facts.store.read() as snapshot:
        read = readings(snapshot, [*pairs, (EX + "marnie", EX + "usa")])
    assert {f"{one} {each.phrase} {other}".replace(EX, "") for (one, other), each in read.items()} == set(sentences)
    assert read[pairs[0]].property == "http://dbpedia.org/ontology/director"


def test_merged_concepts_share_their_relations_and_domains(world):
    semum = world("""
        :marnie rdfs:label "Marnie" ; owl:sameAs :q1 . :q1 wdt:P31 wd:Q11424 ; wdt:P57 :q2 .
        :hitch rdfs:label "Hitchcock" ; owl:sameAs :q2 .
    """)
    assert related(semum) == {"marnie createdBy hitch", "hitch created marnie"}
    films = semum.query("SELECT ?c { ?c su:topDomain su:FilmDomain FILTER(?c != wd:Q11424) }")
    assert {str(row[0]) for row in films} == {EX + "marnie", EX + "hitch"}
    with semum.store.read() as snapshot:
        assert [each.phrase for each in readings(snapshot, [(EX + "hitch", EX + "marnie")]).values()] == ["directed"]


def test_the_ontology_has_nine_pairs_and_maps_no_property_twice(facts):
    pairs = facts.query("SELECT ?a ?b { ?a a su:Relation ; owl:inverseOf ?b . ?b a su:Relation }")
    assert len(pairs) == 18
    twice = "SELECT ?p { ?p rdfs:subPropertyOf ?r . ?r a su:Relation } GROUP BY ?p HAVING(COUNT(DISTINCT ?r) > 1)"
    assert list(facts.query(twice)) == []


def test_a_domain_chooses_which_relations_and_how_many(world):
    cast = ", ".join(f":actor{number}" for number in range(9))
    kinds = {"film": "Film", "show": "TelevisionShow", "book": "Book", "game": "Game"}
    turtle = "".join(f":{name} a dbo:{kind} ; dbo:creator :maker ; dbo:voice {cast} ." for name, kind in kinds.items())
    settings = """
        knowledge.max_relations = 4
        domains.tv.max_relations = 10
        domains.books.relations = ["hasContributor"]
        domains.games.max_relations = 0
    """
    semum = world(turtle.replace("dbo:voice", "dct:contributor"), settings)

    def kept(work):
        return sorted(line.split()[1] for line in related(semum) if line.startswith(work))

    assert kept("film") == ["createdBy", *3 * ["hasContributor"]]
    assert kept("show") == ["createdBy", *9 * ["hasContributor"]]
    assert kept("book") == 4 * ["hasContributor"]
    assert kept("game") == []

    (semum.store.path / "semum.toml").write_text("knowledge.relations = ['createdBy']")
    semum = Semum(semum.store.path)
    semum.refresh()
    assert kept("game") == kept("show") == ["createdBy"]


def test_an_unknown_relation_in_the_settings_is_refused(world):
    with pytest.raises(BadOption, match=r"Did you mean .*'hasGenre'"):
        world(":a a dbo:Film .", "knowledge.relations = ['genre']")
