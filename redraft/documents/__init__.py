"""Files as people save them: the texts, table or rubric in one, whatever its encoding or ending.

All but a small plain text is parsed in a child process, within limits on time and memory.
"""

from redraft.documents.contents import has_few_words
from redraft.documents.file_types import sniff
from redraft.documents.handing_in import HandIn, check_not_link, hand_ins, hand_ins_at, joined
from redraft.documents.pictures import read_photo
from redraft.documents.spreadsheets import Row, Table, read_table, write_csv
from redraft.documents.texts import (
    read_document,
    read_download,
    read_rubric_file,
    read_source,
    read_text,
)
from redraft.documents.transcription import PictureReader, picture_reader, transcribe

__all__ = [
    "HandIn",
    "PictureReader",
    "Row",
    "Table",
    "check_not_link",
    "hand_ins",
    "hand_ins_at",
    "has_few_words",
    "joined",
    "picture_reader",
    "read_document",
    "read_download",
    "read_photo",
    "read_rubric_file",
    "read_source",
    "read_table",
    "read_text",
    "sniff",
    "transcribe",
    "write_csv",
]
