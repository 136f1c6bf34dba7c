from benchmarks.crashes import crash


def test_killing_an_import_an_erase_and_a_server_leaves_the_store_whole(tmp_path):
    """The short form of the benchmark, which verifies the store after each kill."""
    outcomes = crash(tmp_path, rounds=3, seed=2)
    assert outcomes.total() > 0
