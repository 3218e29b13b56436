"""`redraft eval`: evidence over many rows. The `evaluation` package's data is worded here."""
