"""Turns can run in the background, several of one topic at a time."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column(
        "turns", sa.Column("lane", sa.String(32), nullable=False, server_default="ordinary")
    )
    op.drop_index("uq_queue_claimed", "queue")
