"""How often an update has been taken up again after a crash."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("retries", sa.Integer, nullable=False, server_default="0"))
