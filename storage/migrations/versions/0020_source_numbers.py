"""A session counts the sources that it has had, so that no number is given out twice."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    column = sa.Column("last_source", sa.Integer, nullable=False, server_default="0")
    op.add_column("sessions", column)
    op.execute(
        "UPDATE sessions"
        " SET last_source = (SELECT max(number) FROM sources WHERE session_id = sessions.id)"
        " WHERE id IN (SELECT session_id FROM sources)"
    )
