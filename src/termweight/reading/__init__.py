"""Turns files, folders and standard input into documents.

`read` gives them all at once. `Stream` gives them in batches, or as pieces for other processes.
"""

from termweight.reading.batch import Batch
from termweight.reading.documents import Documents, read
from termweight.reading.pieces import Piece
from termweight.reading.stream import Stream

__all__ = ["Batch", "Documents", "Piece", "Stream", "read"]
