"""What the release 3e0bbdf offered. Additions pass; a removal or an incompatible change fails.

The data files here were made with that release. Mend the product, never the data.
"""
