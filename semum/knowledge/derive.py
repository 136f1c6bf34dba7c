"""The links graph: what the files in `queries/derive/` construct from the knowledge."""


from semum import progress
from semum.store.snapshot import Draft, in_graph
from semum.store.vocabulary import SU


def derive_links(draft: Draft) -> None:
    """The files run in the order of their names, and each sees in su:links what the earlier ones made."""
    draft.rdf.clear_graph(SU.links)
    draft.touch()
    names = draft.rules.names("derive")
    for name in progress.track(names, "Deriving from the knowledge", len(names)):
        draft.add(in_graph(draft.construct(f"derive/{name}"), SU.links))
