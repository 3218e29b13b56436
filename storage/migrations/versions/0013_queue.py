"""The queue of turns, and the results of their steps."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "queue",
        sa.Column("turn_id", ID, sa.ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("chat_id", ID, nullable=False),
        sa.Column("topic_id", sa.BigInteger, nullable=False),
        sa.Column("lease_id", sa.Text, sa.ForeignKey("leases.id", ondelete="SET NULL")),
        sa.Column("starts", sa.Integer, nullable=False),
    )
    op.create_index("ix_queue_topic", "queue", ["chat_id", "topic_id", "turn_id"])
    claimed = sa.text("lease_id IS NOT NULL")
    op.create_index(
        "uq_queue_claimed",
        "queue",
        ["chat_id", "topic_id"],
        unique=True,
        sqlite_where=claimed,
        postgresql_where=claimed,
    )
    op.create_table(
        "steps",
        sa.Column(
            "turn_id", ID, sa.ForeignKey("queue.turn_id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("result", sa.LargeBinary, nullable=False),
    )
