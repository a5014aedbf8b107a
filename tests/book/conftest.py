import ast
from types import SimpleNamespace

import nbformat
import pytest

from tdlcore.book import contents


@pytest.fixture(scope="session")
def defined_in():
    """Return a chapter's imports, constants, functions and classes, and run nothing else."""

    def names_of(chapter):
        names = {}
        for cell in nbformat.read(contents.chapter_path(chapter), 4).cells:
            for node in ast.parse(cell.source).body if cell.cell_type == "code" else ():
                constant = (
                    isinstance(node, ast.Assign)
                    and len(name := ast.unparse(node.targets[0])) > 2
                    and name.isupper()
                )
                if constant or isinstance(
                    node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef
                ):
                    exec(ast.unparse(node), names)
        return SimpleNamespace(**names)

    return names_of
