"""The photos of a text that waits to be graded."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    turn = sa.ForeignKey("turns.id", ondelete="CASCADE")
    op.create_table(
        "pages",
        sa.Column("turn_id", ID, turn, nullable=False, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("picture", sa.LargeBinary, nullable=True),
    )
