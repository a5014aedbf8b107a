"""Results reach their folder all at once, or not at all."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from tdlcore._publishing import files_in, publish


def files(**texts):
    return {Path(name.replace("_", "/")): text.encode() for name, text in texts.items()}


@pytest.mark.parametrize("step", ["write_bytes", "rename"])
def test_a_failure_at_any_step_leaves_all_the_old_files(step, tmp_path, monkeypatch):
    out, new = tmp_path / "out", files(a="new", sub_b="new", c="new")
    publish(files(a="old", sub_b="old", stale="old", users="own"), out)
    before = files_in(tmp_path)
    real = getattr(Path, step)
    for failing in count():
        calls = count()

        def fragile(*paths, calls=calls, failing=failing):
            if next(calls) == failing:
                raise OSError("no room")
            return real(*paths)

        monkeypatch.setattr(Path, step, fragile)
        try:
            kept = publish(new, out, tmp_path / "x", lambda: ([Path("stale")], False))
            break
        except OSError:
            assert files_in(tmp_path) == before
    assert failing >= 3
    assert files_in(out) == new | files(users="own")
    assert files_in(kept) == files(a="old", sub_b="old", stale="old")


def test_a_folder_in_the_way_of_a_file_changes_nothing(tmp_path):
    publish(old := files(a="old", b_inner="old"), tmp_path)
    with pytest.raises(OSError):
        publish(files(a="new", b="new"), tmp_path)
    assert files_in(tmp_path) == old


def test_commands_that_finish_together_lose_and_mix_nothing(tmp_path, monkeypatch):
    rename = Path.rename
    monkeypatch.setattr(Path, "rename", lambda *paths: (time.sleep(0.002), rename(*paths)))
    together = threading.Barrier(6)

    def finish(run):
        together.wait()
        publish(files(model=run, page=run), tmp_path, tmp_path / "earlier" / "report")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(finish, "abcdef"))
    folders = [tmp_path, *(tmp_path / "earlier").iterdir()]
    found = [(f / "model").read_text() + (f / "page").read_text() for f in folders]
    assert sorted(found) == [2 * run for run in "abcdef"] and len(files_in(tmp_path)) == 12
