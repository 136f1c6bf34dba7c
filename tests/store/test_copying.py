from itertools import chain, pairwise

import pytest
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Store

from semum.errors import SemumError
from semum.store import copying

LINK = NamedNode("http://example.org/link")
QUADS = [
    *(Quad(LINK, LINK, Literal(text), LINK) for text in ('"a"\n\\', "\x00\u2028é", 1.5, True)),
    *(Quad(one, LINK, other, LINK) for one, other in pairwise([BlankNode("a"), BlankNode(), LINK, BlankNode("a")])),
]


@pytest.mark.parametrize("size", [1, 2, 100])
def test_chunks_change_no_text_and_no_blank_node(monkeypatch, tmp_path, size):
    monkeypatch.setattr(copying, "BULK_CHUNK", size)
    copying.load_quads(store := Store(tmp_path), iter(QUADS))
    assert set(store) == set(QUADS)


def test_a_text_past_the_parsers_buffer_is_copied_beside_blank_nodes():
    quads = {*QUADS, Quad(LINK, LINK, Literal("\n" * 2**23), LINK)}
    copying.load_quads(store := Store(), iter(quads))
    assert len(store) == len(quads)


def test_an_error_in_reading_is_raised_as_it_is():
    def refuse(_):
        raise SemumError("no more")

    with pytest.raises(SemumError, match="no more"):
        copying.load_quads(Store(), chain(QUADS, map(refuse, [0])))
