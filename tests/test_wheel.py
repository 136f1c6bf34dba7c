import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from semum import bundle


def test_the_demo_runs_from_the_wheel_alone(tmp_path):
    [wheel] = WheelBuilder(str(bundle.QUERIES.parent)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        assert any(name.startswith("semum/web/templates/") for name in archive.namelist())
    command = [sys.executable, "-m", "semum", "demo", "--no-serve"]
    result = subprocess.run(command, cwd=tmp_path / "site", capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert str(tmp_path / "site/semum/bundled/examples") in result.stderr
    assert "you like Alfred Hitchcock" in result.stdout
