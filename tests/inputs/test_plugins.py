"""Other packages' plugins, found as dbtse finds them: through installed metadata."""

import os
import tomllib
from pathlib import Path

import pytest
from reading import json_lines

from dbtse import conformance
from dbtse.plugins import registry

EXAMPLE = Path(__file__).parents[2] / "examples" / "dbtse-example"
FAULTY = """
import numpy as np
from dbtse.contracts.reader import Record
from dbtse.model.dating import Dating

class Brittle:
    def read(self, file):
        yield Record(1, {"title": file.text().read().split()[0]})

class Mute:
    def estimate(self, corpus, toolkit):
        return Dating(corpus.undated, np.zeros(len(corpus.undated), int), [None] * len(corpus.undated))

class Meddling:
    def estimate(self, corpus, toolkit):
        corpus.vectors.data *= 2
        return Dating(corpus.undated, np.zeros(len(corpus.undated), int), ["no"] * len(corpus.undated))
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(groups, *folders):
        metadata = tmp_path / "site" / "other-1.0.dist-info"
        metadata.mkdir(parents=True)
        (metadata / "METADATA").write_text("Name: other\nVersion: 1.0\n")
        lines = (
            f"[{g}]\n" + "".join(f"{k} = {v}\n" for k, v in points.items()) for g, points in groups.items()
        )
        (metadata / "entry_points.txt").write_text("".join(lines))
        (metadata.parent / "faulty.py").write_text(FAULTY)
        for folder in (metadata.parent, *folders):
            monkeypatch.syspath_prepend(os.fspath(folder))
        registry._entries.cache_clear()

    yield install
    registry._entries.cache_clear()


def test_the_example_reads_and_dates(install, cli, query):
    install(tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"], EXAMPLE)
    assert "Format: ris" in cli("ingest", EXAMPLE / "sample.ris").err
    cli("estimate", "--run", "--method", "median", "--option", "k=2")
    assert query("SELECT external_id, estimated_on::text FROM dbtse.current_estimates") == [
        ("4", "2016-06-29")
    ]


def test_a_broken_plugin_stops_only_the_commands_that_choose_it(install, cli, tmp_path):
    install({"dbtse.readers": {"broken": "no_such_module:Reader", "brittle": "faulty:Brittle"}})
    (tmp_path / "a.jsonl").write_text(json_lines({"title": "Ferry returns"}))
    (tmp_path / "a.brittle").touch()
    cli("ingest", tmp_path / "a.jsonl")
    assert "UNAVAILABLE" in cli("plugins").out
    assert (
        "'broken' cannot be loaded" in cli("ingest", tmp_path / "a.jsonl", "--format", "broken", status=1).err
    )
    assert "the brittle reader failed: IndexError" in cli("ingest", tmp_path / "a.brittle", status=1).err


def test_the_checks_catch_faults(install, tmp_path):
    estimators = {"mute": "faulty:Mute", "meddling": "faulty:Meddling"}
    install({"dbtse.readers": {"brittle": "faulty:Brittle"}, "dbtse.estimators": estimators})
    (tmp_path / "sample").write_text("Ferry returns")
    with pytest.raises(AssertionError, match="not a crash"):
        conformance.check_reader("brittle", tmp_path / "sample")
    with pytest.raises(AssertionError, match="gave no reason"):
        conformance.check_estimator("mute")
    with pytest.raises(AssertionError, match="left as it was"):
        conformance.check_estimator("meddling")


@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind in ("estimator", "matcher") for name in registry.names(kind)]
)
def test_the_built_in_methods_conform(kind, name):
    getattr(conformance, f"check_{kind}")(name)


@pytest.mark.parametrize("name", registry.names("analyzer"))
def test_the_built_in_analyzers_conform(name):
    conformance.check_analyzer(name)


def test_a_plugin_that_exits_on_import_does_not_end_the_list(install, cli, tmp_path, monkeypatch):
    (tmp_path / "quitter.py").write_text("raise SystemExit('needs a GPU')")
    monkeypatch.syspath_prepend(tmp_path)
    install({"dbtse.readers": {"quitter": "quitter:Reader"}})
    listed = cli("plugins").out
    assert "needs a GPU" in listed and "linkage" in listed
