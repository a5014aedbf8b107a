"""Every chapter runs under other parameters, and they take effect."""

from pathlib import Path

import nbformat
import pytest
import yaml

from tdlcore.book import contents, display, exports, parameters

pytestmark = pytest.mark.slow

RERUNS = {
    path.stem: yaml.safe_load(path.read_text(encoding="utf-8"))
    for path in sorted((Path(__file__).parent / "reruns").glob("*.yml"))
}


def stored_text(chapter):
    """Return all the text in a chapter's stored outputs."""
    cells = nbformat.read(contents.chapter_path(chapter), 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    texts = [output.get("text", "") for output in outputs]
    return "\n".join(texts + [text_of(output.get("data", {})) for output in outputs])


def text_of(data):
    return "\n".join(data[kind] for kind in data if kind.startswith("text/"))


def run_cells(chapter, values):
    """Run a chapter in this process: starting a kernel would take longer than most do."""
    names = {"__name__": "__main__"}
    for i, cell in enumerate(nbformat.read(contents.chapter_path(chapter), 4).cells):
        if cell.cell_type == "code":
            exec(compile(cell.source, f"{chapter}, cell {i}", "exec"), names)
            if "parameters" in cell.metadata.get("tags", ()):
                names |= values


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "chapter, rerun",
    [
        pytest.param(chapter, rerun, id=f"{chapter}-{i}")
        for chapter, reruns in RERUNS.items()
        for i, rerun in enumerate(reruns)
    ],
)
def test_other_parameters_take_effect(chapter, rerun, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(exports.OUTPUT_VARIABLE, str(tmp_path))
    monkeypatch.setattr(display, "_display", lambda data, metadata=None: print(text_of(data)))
    monkeypatch.setattr(display, "_DPI", 10)  # a run also draws each figure as a PDF
    run_cells(chapter, rerun["parameters"])
    printed = capsys.readouterr()
    assert not printed.err
    assert rerun["expect"] in printed.out and rerun["expect"] not in stored_text(chapter)


@pytest.mark.parametrize("chapter", contents.chapter_names())
def test_each_chapter_has_two_reruns_and_an_end_of_a_range(chapter):
    declared = parameters.chapter_parameters(chapter)
    values = [pair for rerun in RERUNS[chapter] for pair in rerun["parameters"].items()]
    assert len(RERUNS[chapter]) >= 2
    assert any(value in (declared[name].limits or ()) for name, value in values)
