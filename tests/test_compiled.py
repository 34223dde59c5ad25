"""The cache of compiled kernels, which runs share and which outlives edits."""

import os
import shutil
import subprocess
import sys

from pbnflow.files import BUNDLE

SIMULATE = """
from pbnflow.network import model, rule, simulation
coin = model.Network({"A": rule.Rule((False, True), (0.5, 0.5))})
print(coin.simulate([0], 64, seed=1).tobytes().hex(), len(simulation._run.stats.cache_hits))
"""


def test_runs_share_the_cache_and_an_edit_to_a_called_kernel_renews_it(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(BUNDLE / "src/pbnflow", tmp_path / "pbnflow", ignore=ignored)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def at_once(count):
        options = {"cwd": tmp_path, "env": environment, "stdout": subprocess.PIPE, "text": True}
        runs = [subprocess.Popen([sys.executable, "-c", SIMULATE], **options) for _ in range(count)]
        return [run.communicate()[0].split() for run in runs]

    (first, _), (second, _) = at_once(2)
    assert first == second
    assert at_once(1) == [[first, "1"]]

    source = tmp_path / "pbnflow/compiled.py"
    source.write_text(source.read_text().replace("return z ^", "return (z ^ z) &"))
    assert at_once(1) == [["00" + "00" * 64, "0"]]
