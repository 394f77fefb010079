"""The adl example: its results against awkward's and the published ones, its files, its errors."""

import csv
import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = os.environ.get("SERRATE_SHARED")
sys.path.append(str(ROOT))
adl_awkward = pytest.importorskip("benchmarks.suites.adl_awkward")
drawn = pytest.importorskip("benchmarks.suites.events")

# Counts and sums from a loop over the events in float64.
TTBAR = {
    "Q1": (200, 7488.337515),
    "Q2": (537, 16785.617188),
    "Q3": (132, 4630.984375),
    "Q4": (24, 1431.534550),
    "Q5": (0, 0),
    "Q6": (176, 4039.834372),
    "Q7": (200, 5883.390625),
    "Q8": (1, 121.044624),
}
WITH_DIMUONS = TTBAR | {"Q5": (30, 962.485389), "Q7": (200, 6932.343750), "Q8": (78, 3014.953919)}


@pytest.fixture(scope="module")
def adl(adl_program):
    def run(*arguments, **environment):
        command = [adl_program, "--json", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
        assert done.returncode in (0, 1, 2), done.stderr
        if done.returncode != 0:
            return done.stderr
        return {name: (q["count"], q["sum"]) for name, q in json.loads(done.stdout).items()}

    return run


@pytest.fixture(scope="module")
def seeded(adl, tmp_path_factory):
    path = tmp_path_factory.mktemp("adl") / "events.arrow"
    return adl("--events", 20_000, "--write", path), path


def near(results):
    return {
        name: (count, pytest.approx(total, rel=1e-6)) for name, (count, total) in results.items()
    }


@pytest.mark.parametrize("space", [[], ["--host"]])
def test_the_published_results(adl, space):
    if not SHARED:
        pytest.skip("SERRATE_SHARED is not set")
    ttbar, dimuon = Path(SHARED, "data/ttbar.arrows"), Path(SHARED, "data/dimuon.arrows")
    assert adl(ttbar, *space) == near(TTBAR)
    assert adl(ttbar, "--muons", dimuon, *space) == near(WITH_DIMUONS)
    assert adl("--events", 1000, "--muons", dimuon, *space)["Q5"][0] == 137


def test_seeded_events_give_awkwards_results(seeded):
    results, path = seeded
    events = drawn.load(path)
    values = {name: np.asarray(query(events)) for name, query in adl_awkward.QUERIES.items()}
    assert results == near({name: (len(v), v.sum(dtype=float)) for name, v in values.items()})
    assert all(count > 1000 for count, _ in results.values())


def test_results_do_not_depend_on_the_threads(adl):
    one, many = (adl("--events", 150_000, "--host", OMP_NUM_THREADS=n) for n in "17")
    assert one == many
    assert one["Q1"][0] == 150_000


def test_other_formats_and_number_types(adl, seeded, tmp_path):
    results, path = seeded
    table = pa.feather.read_table(path)
    wider = {pa.float32(): pa.float64(), pa.int32(): pa.int64()}
    types = {
        field.name: wider.get(field.type) or pa.list_(wider[field.type.value_type])
        for field in table.schema
    }
    table = table.cast(pa.schema(types))
    pa.feather.write_feather(table, tmp_path / "events.feather", chunksize=7000)
    with pa.ipc.new_stream(tmp_path / "events.arrows", table.schema) as writer:
        writer.write_table(table)
    assert adl(tmp_path / "events.feather") == results
    assert adl(tmp_path / "events.arrows") == results


def with_polars(method):
    def write(table, path):
        polars = pytest.importorskip("polars")
        label = polars.col("label").cast(polars.Categorical).alias("category")
        getattr(polars.from_arrow(table).with_columns(label), method)(path)

    return write


WRITERS = {
    "pyarrow": pa.parquet.write_table,
    "awkward": lambda table, path: ak.to_parquet(ak.from_arrow(table), path),
    "awkward's feather": lambda table, path: ak.to_feather(ak.from_arrow(table), path),
    "polars": with_polars("write_parquet"),
    "polars' file": with_polars("write_ipc"),
    "polars' stream": with_polars("write_ipc_stream"),
    "duckdb": lambda table, path: (
        pytest.importorskip("duckdb").from_arrow(table).write_parquet(str(path))
    ),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_files_as_others_write_them(adl, seeded, tmp_path, writer):
    results, path = seeded
    table = pa.feather.read_table(path)
    labels = [f"the label of event {k % 50}" for k in range(len(table))]
    WRITERS[writer](table.add_column(0, "label", [labels]), tmp_path / "events")
    assert adl(tmp_path / "events") == results


def test_several_files_are_one_sample(adl, seeded, tmp_path):
    results, path = seeded
    table, parts = pa.feather.read_table(path), [tmp_path / name for name in "abc"]
    pa.parquet.write_table(table[:7000], parts[0])
    pa.parquet.write_table(table[:0], parts[1])
    pa.feather.write_feather(table[7000:], parts[2])
    assert adl(*parts, "--write", tmp_path / "all.parquet") == results
    assert pa.parquet.read_table(tmp_path / "all.parquet").to_pydict() == table.to_pydict()
    assert "c is an input" in adl(*parts, "--write", parts[2])


def test_the_saved_histograms(adl, seeded, tmp_path):
    results, path = seeded
    adl(path, "--save", tmp_path / "histograms.csv")
    with (tmp_path / "histograms.csv").open() as file:
        rows = list(csv.DictReader(file))
    met = [row for row in rows if row["histogram"] == "Q1"]
    edges = [float(row["low"]) for row in met] + [float(met[-1]["high"])]
    expected, _ = np.histogram(pa.feather.read_table(path)["MET_pt"], edges)
    assert [int(row["count"]) for row in met] == expected.tolist()
    for name, (count, _) in results.items():
        assert sum(int(row["count"]) for row in rows if row["histogram"][:2] == name) == count


def test_no_output_loses_a_file(adl, seeded, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    few = ["--events", 100]
    for _ in range(2):
        assert adl(*few, "--save", "own.csv", "--write", "own.arrow")["Q1"][0] == 100
    assert adl(*few, "--save", os.devnull, "--write", os.devnull)["Q1"][0] == 100
    pa.feather.write_feather(pa.feather.read_table(seeded[1]).drop_columns("MET_pt"), "data.arrow")
    Path("data.parquet").write_bytes(b"PAR1 and so on PAR1")
    os.link("own.arrow", "hard")
    Path("soft").symlink_to("new")
    before = {path: path.read_bytes() for path in Path().iterdir() if path.exists()}

    for name in "new", "soft", f"../{tmp_path.name}/new":
        assert f"{name} is another output too" in adl(*few, "--save", "new", "--write", name)
    assert "hard is an input" in adl("own.arrow", "--write", "hard")
    assert "hard is an input" in adl(*few, "--muons", "own.arrow", "--write", "hard")
    for name in "data.arrow", "data.parquet", "own.csv":
        assert "other than events that adl has saved" in adl("--write", name, "own.arrow")
    for name in "data.arrow", "own.arrow":
        assert "other than histograms" in adl(*few, "--save", name, "--write", "new")
    assert "cannot be written" in adl(*few, "--save", "absent/new", "--write", "new")
    assert {path: path.read_bytes() for path in Path().iterdir() if path.exists()} == before


@pytest.mark.parametrize("option", ["--save", "--write"])
def test_a_failed_write_leaves_the_old_file(adl_program, tmp_path, option):
    path = tmp_path / "old"
    command = [adl_program, "--events", "100", option, path]
    subprocess.run(command, capture_output=True, check=True)
    before = path.read_bytes()
    done = subprocess.run(
        command,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
    )
    assert done.returncode == 1
    assert b"File too large" in done.stderr
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_errors_say_what_to_do(adl, seeded, tmp_path):
    table, path = pa.feather.read_table(seeded[1]).slice(0, 50), tmp_path / "events.arrow"

    def error_for(table):
        pa.feather.write_feather(table, path)
        return adl(path)

    lacking = error_for(table.drop_columns("Jet_eta"))
    assert 'there is no column "Jet_eta"' in lacking
    assert "Write the file with NanoAOD's columns" in lacking
    uneven = table.drop_columns("Jet_eta").append_column("Jet_eta", table["Muon_eta"])
    assert "the columns of Jet differ in length in event" in error_for(uneven)
    assert "there are no events" in (error_for(table.slice(0, 0)) and adl(path, "--events", 5))
    assert "would be overwritten" in adl(path, "--save", path)
    path.write_bytes(b"PAR1 and so on PAR1")
    assert f"{path}: " in adl(seeded[1], path)
    assert "No such file" in adl(tmp_path / "absent.arrow")
    assert '--events takes a whole number from 0 to 2147483647, not "1e6"' in adl("--events", "1e6")
