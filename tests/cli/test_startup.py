import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize("format", ["csv", "table"])
def test_results_are_utf_8_in_any_locale(demo, format):
    command = [sys.executable, "-m", "semum", "--store", demo.store.path, "link", "#東京", "--format", format]
    result = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"}, check=True)
    assert "東京" in result.stdout.decode()


def test_a_profile_does_not_import_what_only_other_commands_need(demo):
    program = "import sys; from semum import Semum; Semum(sys.argv[1]).profile('grace'); print(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", program, demo.store.path], capture_output=True, text=True, check=True
    )
    assert not {"marisa_trie", "wordfreq", "semum.linking.words", "scipy.linalg", "rdflib"} & set(result.stdout.split())
