"""A chat's time zone, a session's summary, a turn's message, and what a call left out."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("chats", sa.Column("timezone", sa.Text))
    op.add_column("sessions", sa.Column("summary", sa.Text, nullable=False, server_default=""))
    op.add_column("sessions", sa.Column("summarised_to", ID, nullable=False, server_default="0"))
    op.add_column("sessions", sa.Column("history_tokens", sa.Integer))
    op.add_column("turns", sa.Column("message_id", sa.BigInteger))
    op.add_column("calls", sa.Column("left_out", sa.Integer, nullable=False, server_default="0"))
