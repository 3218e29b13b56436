"""Turns are no longer claimed under leases. On PostgreSQL each gets a job of Procrastinate's.

The steps on record go, since those of earlier releases cannot be replayed. The table `leases`
stays until its receiver has ended: see `storage/delivery/receiver_lock.py`.
"""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
JOBS = """
    INSERT INTO procrastinate_jobs (queue_name, task_name, priority, lock, args)
    SELECT 'default', 'turn', -id, chat_id || '/' || topic_id, jsonb_build_object('turn_id', id)
    FROM queue JOIN turns ON turns.id = queue.turn_id
"""


def upgrade() -> None:
    connection = op.get_bind()
    queued = connection.execute(sa.text("SELECT turn_id, starts FROM queue")).mappings().all()
    op.drop_table("steps")
    op.drop_table("queue")
    queue = op.create_table(
        "queue",
        sa.Column("turn_id", ID, sa.ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("starts", sa.Integer, nullable=False, server_default="0"),
        sa.Column("crashes", sa.Integer, nullable=False, server_default="0"),
    )
    op.bulk_insert(queue, [dict(row) for row in queued])
    op.create_table(
        "steps",
        sa.Column(
            "turn_id", ID, sa.ForeignKey("queue.turn_id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("result", sa.LargeBinary, nullable=False),
    )
    if connection.dialect.name == "postgresql":
        from procrastinate.schema import SchemaManager  # Slow, and SQLite has no use for it.

        schema = SchemaManager.get_schema()
        connection.exec_driver_sql(schema, execution_options={"no_parameters": True})
        op.execute(JOBS)
