"""Lets `import redraft.prosody` and `from redraft.prosody import check` work."""

import sys

import prosody
from prosody import *  # noqa: F403

sys.modules[__name__] = prosody
