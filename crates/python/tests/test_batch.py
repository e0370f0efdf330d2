"""Batches on threads, processes and a Dask cluster."""

import json
import os
import signal
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from distributed import Client, LocalCluster
from samples import errors, normal_map, write_model

import tangentry
from tangentry import _batch, _task
from tangentry.reports import Record

QUAD = "mtllib flipped.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
QUAD += "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"


@pytest.fixture(autouse=True)
def assets(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Work in a folder that has two models with their maps, and a damaged one."""
    monkeypatch.chdir(tmp_path)
    write_model(Path("assets/good.obj"), normal_map())
    write_model(Path("assets/props/flipped.obj"), normal_map(directx=True))
    Path("assets/damaged.glb").write_bytes(b"glTF")


def lines(path: str) -> list[Record]:
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def redone(job: Any, **options: Any) -> set[str]:
    """Run a batch, and return the names of the assets that it did not pass over."""
    fresh: list[Record] = []
    records = tangentry.batch(job, "assets", "results.jsonl", on_result=fresh.append, **options)
    assert sorted(records, key=lambda record: record["input"]) == lines("results.jsonl")
    return {Path(record["input"]).name for record in fresh}


def test_a_rerun_does_only_what_has_changed() -> None:
    assert len(redone(tangentry.check)) == 5
    assert [errors(record["result"]) for record in lines("results.jsonl")] == [
        ["unreadable"],
        [],
        [],
        ["green-flipped"],
        [],
    ]
    assert redone(tangentry.check) == set()

    tangentry.write_image("assets/good_normal.png", normal_map(directx=True))
    assert redone(tangentry.check) == {"good.obj", "good_normal.png"}
    Path("assets/good_normal.png.meta").write_text("flipGreenChannel: 1\n")
    assert redone(tangentry.check) == {"good.obj", "good_normal.png"}
    assert len(redone(tangentry.check, target="unreal")) == 5


def test_a_dead_link_that_comes_alive_is_a_change() -> None:
    Path("assets/good_normal.png").rename("aside.png")
    tangentry.batch(tangentry.check, "assets/good.obj", "results.jsonl", textures="assets/props")
    Path("aside.png").rename("assets/props/good_normal.png")
    [record] = tangentry.batch(tangentry.check, "assets/good.obj", "results.jsonl", textures="assets/props")
    assert record["result"]["maps"][0]["green"] == "opengl"


def test_outputs_mirror_the_tree_and_a_bad_asset_is_a_result() -> None:
    options: dict[str, Any] = {"output": "assets/small", "size": 16}
    assert redone(tangentry.render, **options) == {"damaged.glb", "good.obj", "flipped.obj"}
    assert [record["status"] for record in lines("results.jsonl")] == ["failed", "done", "done"]
    assert "damaged.glb" in str(lines("results.jsonl")[0]["message"])
    expected = tangentry.render("assets/props/flipped.obj", size=16)
    assert np.array_equal(tangentry.read_image("assets/small/props/flipped.png"), expected)

    Path("assets/small/good.png").unlink()
    assert redone(tangentry.render, **options) == {"damaged.glb", "good.obj"}
    assert len(redone(tangentry.render, output="assets/small", size=8)) == 3


def test_a_rerun_replaces_the_further_files_that_it_wrote_and_no_others() -> None:
    def bake(size: int) -> Record:
        model = "assets/good.obj"
        options: dict[str, Any] = {"output": "out", "high": model, "maps": ["height"], "size": size}
        return tangentry.batch(tangentry.bake, model, "results.jsonl", **options)[0]

    for size in (16, 32):
        assert bake(size)["status"] == "done"
        assert len(tangentry.read_image("out/good_height.png")) == size
    assert sorted(path.name for path in Path("out").iterdir()) == ["good.png", "good_height.png"]

    Path("out/good_height.png").write_text("painted over")
    assert bake(16)["status"] == "failed"
    assert Path("out/good_height.png").read_text() == "painted over"


def test_a_batch_reduces_models() -> None:
    [record] = tangentry.batch(tangentry.reduce, "assets/good.obj", "results.jsonl", output="out", size=64)
    assert [Path(path).name for path in record["outputs"]] == ["good.glb"]


def test_a_map_tool_skips_other_images_and_renames_its_results() -> None:
    tangentry.write_image("maps/rock_NormalGL.png", normal_map())
    tangentry.write_image("maps/rock_Height.png", normal_map()[..., 0])
    for _ in range(2):
        records = tangentry.batch(tangentry.convert, "maps", "results.jsonl", output="maps/out", to="directx")
        assert [record["status"] for record in records] == ["skipped", "done"]
    assert np.array_equal(tangentry.read_image("maps/out/rock_NormalDX.png"), normal_map(directx=True))


def test_no_other_file_is_replaced() -> None:
    tangentry.write_image("out/good.png", normal_map())
    with pytest.raises(FileExistsError, match="force"):
        redone(tangentry.render, output="out", size=8)
    assert list(Path("out").iterdir()) == [Path("out/good.png")]
    assert len(redone(tangentry.render, output="out", size=8, force=True)) == 3

    write_model(Path("assets/good_normal.obj"), normal_map())
    with pytest.raises(FileExistsError, match="is an input"):
        redone(tangentry.render, output="assets", size=8, force=True)
    with pytest.raises(tangentry.Error, match="not a batch's result"):
        tangentry.batch(tangentry.check, "assets", "assets/good.obj")
    assert errors(tangentry.check("assets/good.obj")) == []


def test_an_interrupted_batch_goes_on_where_it_stopped(monkeypatch: pytest.MonkeyPatch) -> None:
    def interrupt(record: Record) -> None:
        assert lines("results.jsonl") == [record]
        raise KeyboardInterrupt

    monkeypatch.setattr(_batch, "IN_FLIGHT", 1)
    with pytest.raises(KeyboardInterrupt):
        tangentry.batch(tangentry.check, "assets", "results.jsonl", on_result=interrupt)
    saved = Path("results.jsonl").read_bytes()
    Path("results.jsonl").write_bytes(b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n\r\n") + saved[:40])
    assert len(redone(tangentry.check)) == 4


def test_a_mistake_in_the_call_raises() -> None:
    with pytest.raises(TypeError, match="targte"):
        redone(tangentry.check, targte="unreal")
    with pytest.raises(TypeError, match="output"):
        redone(tangentry.render)


def test_processes_agree_with_threads_even_when_forked() -> None:
    expected = tangentry.batch(tangentry.check, "assets", "threads.jsonl")
    with ProcessPoolExecutor(2) as processes:
        assert tangentry.batch(tangentry.check, "assets", "processes.jsonl", executor=processes) == expected


def test_a_cluster_that_loses_a_worker_agrees_with_threads(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for seed in range(150):
        write_model(Path(f"assets/many/{seed}.obj"), normal_map(64, seed, directx=seed % 3 == 0))
    expected = tangentry.batch(tangentry.check, "assets", "threads.jsonl")
    assert len(expected) == 305

    # So most assets are yet to be sent when the worker dies, and some are with it.
    monkeypatch.setattr(_batch, "IN_FLIGHT", 64)
    settings: dict[str, Any] = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    arrived: list[Record] = []
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **settings) as cluster,
        Client(cluster) as client,
    ):
        workers = client.run(os.getpid)
        address, victim = next(iter(workers.items()))

        def on_result(record: Record) -> None:
            arrived.append(record)
            if len(arrived) == 100:
                os.kill(victim, signal.SIGKILL)

        records = tangentry.batch(tangentry.check, "assets", "dask.jsonl", executor=client, on_result=on_result)
        assert len({os.getpid(), *workers.values()}) == 3
        assert address not in client.nthreads()

    assert records == expected
    assert sorted(arrived, key=lambda record: record["input"]) == lines("dask.jsonl") == lines("threads.jsonl")


def test_records_in_the_format_of_the_first_release_open_whole() -> None:
    stored = Path(__file__).with_name("released_records.jsonl").read_text()
    Path("results.jsonl").write_text(stored)
    tangentry.batch(tangentry.check, "assets/good.obj", "results.jsonl")
    assert len(lines("results.jsonl")) == 3
    assert all(json.loads(line) in lines("results.jsonl") for line in stored.splitlines())


def test_a_batch_leaves_out_what_is_excluded_or_has_no_triangles() -> None:
    Path("assets/walk.gltf").write_text('{"asset": {"version": "2.0"}, "nodes": [{"name": "Hips"}]}')
    records = tangentry.batch(tangentry.render, "assets", "r.jsonl", output="out", size=8, exclude=["props", "*.glb"])
    assert {Path(record["input"]).name: record["status"] for record in records} == {
        "good.obj": "done",
        "walk.gltf": "skipped",
    }


def test_links_lead_into_the_batch_s_folder_and_its_roots_only() -> None:
    Path("private").mkdir()
    tangentry.write_image("private/secret.png", normal_map())
    tangentry.write_image("assets/shared.png", normal_map())

    def codes(link: str, **options: Any) -> list[str]:
        Path("assets/props/flipped.mtl").write_text(f"newmtl m\nnorm {link}\n")
        Path("assets/props/flipped.obj").write_text(QUAD)
        records = tangentry.batch(tangentry.check, "assets", "results.jsonl", **options)
        return next(errors(record["result"]) for record in records if record["input"].endswith("flipped.obj"))

    assert codes("../shared.png") == []
    assert codes("../../private/secret.png") == ["missing-texture"]
    assert codes("../../private/secret.png", root="private") == []


def test_no_output_replaces_the_texture_of_a_damaged_model() -> None:
    Path("assets/damaged.glb").unlink()
    Path("assets/torn.gltf").write_text('{"images": [{"uri": "torn.png"}], "mesh')
    Path("assets/torn.png").write_text("old")
    with pytest.raises(FileExistsError, match=r"torn\.png is an input"):
        tangentry.batch(tangentry.render, "assets/torn.gltf", "r.jsonl", output="assets", force=True)


def test_a_task_that_was_short_of_memory_is_done_again_alone(monkeypatch: pytest.MonkeyPatch) -> None:
    refusals = iter(range(1000))
    monkeypatch.setattr("tangentry._native.memory_refusals", lambda: next(refusals))
    seen: list[bool] = []
    attempt = _task.attempt

    def watched(task: _task.Task) -> Record | None:
        seen.append(task.is_alone)
        return attempt(task)

    monkeypatch.setattr(_task, "attempt", watched)
    assert len(redone(tangentry.check)) == 5
    assert seen == [False] * 5 + [True] * 5
