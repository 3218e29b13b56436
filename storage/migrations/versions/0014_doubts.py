"""Statuses whose send may have arrived although it was repeated."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "doubts",
        sa.Column("card_id", ID, sa.ForeignKey("outbox.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("after_id", sa.BigInteger, nullable=False),
        sa.Column("probed", sa.JSON, nullable=False),
    )
