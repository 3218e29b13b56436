"""When each card of the outbox was last changed, so that retention can reach it."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    changed_at = sa.Column("changed_at", sa.DateTime(timezone=True))
    op.add_column("outbox", changed_at)
    outbox = sa.table("outbox", sa.column("changed_at", changed_at.type))
    op.execute(outbox.update().values(changed_at=datetime.now(UTC)))
