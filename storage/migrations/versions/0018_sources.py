"""A session's sources, and the photos that wait for their request."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _of_a_session() -> list[sa.Column[Any]]:
    return [
        sa.Column("id", ID, primary_key=True),
        sa.Column(
            "session_id", ID, sa.ForeignKey("sessions.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    ]


def upgrade() -> None:
    op.create_table(
        "sources",
        *_of_a_session(),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("after_turn", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("characters", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_sources_session", "sources", ["session_id", "number"])
    op.create_table("waiting_photos", *_of_a_session(), sa.Column("image", sa.JSON, nullable=False))
    op.create_index("ix_waiting_photos_session", "waiting_photos", ["session_id", "id"])
