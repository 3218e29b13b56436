"""Files as people save them: the text, table or rubric in one, whatever its encoding or ending."""

from redraft.documents.file_types import sniff
from redraft.documents.rubric_files import read_rubric_file
from redraft.documents.spreadsheets import Row, Table, read_table, write_csv
from redraft.documents.texts import read_text

__all__ = ["Row", "Table", "read_rubric_file", "read_table", "read_text", "sniff", "write_csv"]
