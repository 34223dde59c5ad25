"""Starting the warm process. This imports nothing heavy, so that it can come first."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Self

from pbnflow.jobs.launch import ONE_THREAD

# `pbnflow run` starts one beside Snakemake, so that both import their libraries at the same time.
STANDBY_ADDRESS = "PBNFLOW_STANDBY_ADDRESS"


class WarmProcess:
    """It ends when its standard input is closed, so at the latest with the process that made it."""

    def __init__(self) -> None:
        # Only this user may enter the folder. It is not under TMPDIR, as an address must be short.
        self._folder = tempfile.TemporaryDirectory(prefix="pbnflow-", dir="/tmp")
        self.address = str(Path(self._folder.name, "socket"))
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(self.address)
            listener.listen(socket.SOMAXCONN)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "pbnflow.jobs.warm", str(listener.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[listener.fileno()],
                env=os.environ | ONE_THREAD,
                process_group=0,  # Ctrl-C ends the jobs, and they end their forks
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def stop(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._folder.cleanup()
