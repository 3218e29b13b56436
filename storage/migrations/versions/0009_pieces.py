"""Each turn's brief, the versions of pieces, and a chat's effort and rhyme book."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("chats", sa.Column("effort", sa.Text))
    op.add_column("chats", sa.Column("rhyme_book", sa.Text))
    op.add_column("turns", sa.Column("brief", sa.JSON))
    op.add_column("turns", sa.Column("piece_id", ID))
    op.add_column("turns", sa.Column("version", sa.Integer))
    op.create_table(
        "piece_steps",
        sa.Column("turn_id", ID, sa.ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("piece_id", ID, nullable=False),
        sa.Column("version", sa.JSON),
        sa.Column("offer", sa.JSON),
    )
    op.create_index("ix_piece_steps_piece", "piece_steps", ["piece_id", "turn_id"])
