"""A request's photos, and a chat's choice of writer and of previews."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("chats", sa.Column("previews", sa.Boolean))
    op.add_column("chats", sa.Column("writer_model", sa.Text))
    op.create_table(
        "photos",
        sa.Column(
            "turn_id",
            sa.BigInteger().with_variant(sa.Integer, "sqlite"),
            sa.ForeignKey("turns.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("image", sa.JSON, nullable=False),
    )
