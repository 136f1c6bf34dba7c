from benchmarks import interfaces


def test_every_command_and_route_is_timed_or_excused(monkeypatch):
    assert interfaces.untimed() == []
    monkeypatch.delitem(interfaces.EXCUSED, "kb pull")
    monkeypatch.setattr(interfaces, "READS", interfaces.READS.replace("/shapes;", ""))
    assert interfaces.untimed() == ["GET /shapes", "kb pull"]
