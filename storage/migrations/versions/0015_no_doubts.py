"""Doubled statuses are no longer searched for."""

from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.drop_table("doubts")
