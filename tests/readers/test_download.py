import gzip
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pbnflow.data import sources
from pbnflow.data.download import UnreachableError, fetch
from pbnflow.errors import InputError

NAME = sources.counts_name("GSE1")
GOOD = gzip.compress(b"GeneID\tGSM1\n" * 1000)
FAULTS = {
    "busy": (429, b"slow down", "429"),
    "web page": (200, b"<!DOCTYPE html><html>Are you a robot?</html>", "a web page"),
    "cut gzip": (200, GOOD[:-20], "not a whole gzip"),
    "cut transfer": (200, GOOD[:-20], "Cannot download"),
    "stall": (200, b"", "no answer in time"),
}


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Fetch from a loopback server that gives these answers in turn, and then the last again."""
    monkeypatch.delenv("PBNFLOW_OFFLINE")
    monkeypatch.delenv("PBNFLOW_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    script, finished = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            answer = script.pop(0) if len(script) > 1 else script[0]
            status, body, _ = {"good": (200, GOOD, ""), "missing": (404, b"", ""), **FAULTS}[answer]
            self.send_response(status)
            self.send_header(
                "Content-Length", len(GOOD if answer in ("cut transfer", "stall") else body)
            )
            self.end_headers()
            self.wfile.write(body)
            if answer == "stall":
                finished.wait(5)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def get(*answers, name=NAME):
        script[:] = answers
        return fetch(
            name, tmp_path, f"http://127.0.0.1:{server.server_port}/", timeout=0.5, pause=0
        )

    yield get
    finished.set()
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(serve, fault):
    assert serve(fault, "good").read_bytes() == GOOD


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_is_named_and_nothing_is_kept(serve, tmp_path, fault):
    with pytest.raises(InputError, match=FAULTS[fault][2]):
        serve(fault)
    assert not list(tmp_path.iterdir())


def test_a_series_without_counts_points_to_the_counts_setting(serve):
    with pytest.raises(InputError, match=r"no counts for GSE1.*counts:"):
        serve("missing", "good")


def test_a_published_model_must_have_its_checksum(serve):
    with pytest.raises(InputError, match="SHA-256"):
        serve("good", name=sources.PUBLISHED["published:responder"])


def test_a_download_is_kept(serve):
    serve("good")
    assert serve("missing").read_bytes() == GOOD


def test_runs_can_share_the_folder(serve, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: serve("good").read_bytes(), range(4))) == {GOOD}
    assert [path.name for path in tmp_path.iterdir()] == [NAME]


def test_with_no_server_the_message_names_the_address_the_place_and_the_demo(serve, tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unanswered.getsockname()[1]}/"
        with pytest.raises(UnreachableError, match=f"{url}.*{tmp_path / NAME}.*make demo"):
            fetch(NAME, tmp_path, url, pause=0)


def test_offline_only_the_mirror_and_the_folder_serve(monkeypatch, tmp_path):
    monkeypatch.setenv("PBNFLOW_MIRROR", str(tmp_path))
    with pytest.raises(UnreachableError, match="PBNFLOW_OFFLINE"):
        fetch(NAME, tmp_path / "downloads")
    (tmp_path / NAME).write_bytes(GOOD)
    assert fetch(NAME, tmp_path / "downloads") == tmp_path / NAME


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("GSE78220_family.soft.gz", "/geo/series/GSE78nnn/GSE78220/soft/GSE78220_family.soft.gz"),
        ("GSE12_family.soft.gz", "/geo/series/GSEnnn/GSE12/soft/GSE12_family.soft.gz"),
        ("hsa05235.xml", "rest.kegg.jp/get/hsa05235/kgml"),
        (NAME, f"?type=rnaseq_counts&acc=GSE1&format=file&file={NAME}"),
    ],
)
def test_addresses(name, ending):
    assert sources.addresses(name)[0].endswith(ending)
