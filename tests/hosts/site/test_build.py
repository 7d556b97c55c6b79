import gzip
import json
import os
import re
import shutil
import subprocess

import pytest
from harness import COMMAND

from descentlab.hosts.site import downloads


def site(*arguments, **environment):
    command = [*COMMAND, "site", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def names_in(folder, archive):
    [path] = folder.glob(f"lab-files/{archive}-*.bin")
    with gzip.open(path) as file:
        return [*json.loads(file.readline())]


@pytest.mark.parametrize("own", ["notes.txt", "index.html"])
def test_a_folder_that_is_not_its_own_is_left_alone(site_folder, tmp_path, own):
    out = tmp_path / "out"
    shutil.copytree(site_folder, out) if own == "index.html" else out.mkdir()
    (out / own).write_text("mine")
    before, done = contents(out), site(out)
    assert (done.returncode, contents(out)) == (2, before)
    assert "new or empty folder" in done.stderr


def test_a_faulty_course_writes_nothing(tmp_path):
    (tmp_path / "week.toml").write_text("title = ")
    done = site(tmp_path / "out", "--course", tmp_path)
    assert (done.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "week.toml" in done.stderr


def test_without_npm_it_names_the_other_way(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(downloads.BadInput, match=r"npm is needed.*--runtime"):
        downloads.runtime(None, print)
    assert not any(tmp_path.iterdir())


def test_a_runtime_must_be_whole_and_the_pinned_one(tmp_path):
    assert "not a whole Pyodide" in site(tmp_path / "out", "--runtime", tmp_path).stderr
    for name in (*downloads.RUNTIME_FILES, downloads.STANDARD_LIBRARY, downloads.LOCK):
        (tmp_path / name).write_text('version="0.27.0"')
    assert f"needs {downloads.PYODIDE}" in site(tmp_path / "out", "--runtime", tmp_path).stderr


def test_with_a_runtime_it_builds_without_node_keeps_what_was_added_and_publishes_no_more(site_folder, tmp_path):
    shutil.copytree(site_folder, out := tmp_path / "out")
    (out / "CNAME").write_text("mine")
    (course := tmp_path / "course").mkdir()
    (course / "own.toml").write_text('format = 2\ntitle = "Own"\n[[step]]\nnotice = "Look."\n')
    (course / "answers.txt").write_text("secret")
    done = site(out, "--runtime", downloads.runtime(None, print), "--course", course, PATH="")
    assert (done.returncode, (out / "CNAME").read_text()) == (0, "mine")
    assert "Node.js is not installed" in done.stderr
    assert [name for name in names_in(out, "lab") if not name.startswith("lib/")] == ["course/own.toml"]


def test_every_bundled_library_has_its_licence(site_folder):
    sections = re.split(r"={79}\n(.*)\n={79}\n", (site_folder / "licences.txt").read_text(encoding="utf-8"))
    texts = {title.split()[0].lower(): text for title, text in zip(sections[1::2], sections[2::2], strict=True)}
    bundled = re.findall(r"/(\w+)-[\d.]+\.dist-info", " ".join(names_in(site_folder, "libraries")))
    assert "numpy" in bundled
    for name in (*bundled, "pyodide", "bokehjs", "popover-polyfill"):
        assert re.search("permission|redistribution", texts[name.lower()], re.IGNORECASE), name


def test_a_first_click_needs_at_most_eleven_megabytes(site_folder):
    files = contents(site_folder)
    first = [content for name, content in files.items() if not re.search("late-|page-|licences|offline", name)]
    assert sum(len(each if each[:2] == b"\x1f\x8b" else gzip.compress(each)) for each in first) <= 11e6
