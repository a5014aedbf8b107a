"""The version, and where the book's files are: in an installed package, or beside it."""

from pathlib import Path

VERSION = "0.3.0"
PACKAGE = Path(__file__).resolve().parent

#: The folder that holds ``_toc.yml``, ``chapters/``, ``data/`` and ``benchmarks/results/``.
ROOT = PACKAGE / "_shipped" if (PACKAGE / "_shipped").is_dir() else PACKAGE.parent
