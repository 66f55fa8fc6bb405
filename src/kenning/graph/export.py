"""`export`: the whole graph, streamed."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from kenning.graph.snapshot import Snapshot, containment
from kenning.graph.tested import Tested


def jsonl(snapshot: Snapshot) -> Iterator[str]:
    """Each block with the edge from its parent, and then the other edges, one to a line."""
    for path in snapshot.index.paths():
        for block in snapshot.index.blocks_in(path):
            yield json.dumps(vars(snapshot.item(block)) | {"version": snapshot.version(block)})
            if edge := containment(block):
                yield json.dumps(asdict(edge))
    tested = Tested(snapshot)
    for drawn in snapshot.index.all_edges():
        called = (edge for edge in tested.called([drawn]) if not tested.was_seen(edge))
        yield from (json.dumps(asdict(edge)) for edge in (drawn, *called))
    yield from (json.dumps(asdict(edge)) for edge in tested.observed())
