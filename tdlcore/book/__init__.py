"""What a chapter needs besides the mathematics: checked parameters, prose and figures."""

from tdlcore.book.display import say, show, table
from tdlcore.book.exports import headline, output_folder
from tdlcore.book.markdown import plain
from tdlcore.book.parameters import check_parameters

__all__ = ["check_parameters", "headline", "output_folder", "plain", "say", "show", "table"]
