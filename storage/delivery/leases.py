"""Which processes are alive, and which of them is the receiver."""

from collections.abc import Collection, Sequence

from sqlalchemy import Float, Text, UniqueConstraint
from sqlmodel import Field, Session, SQLModel, col, delete, extract, func, select, update

from storage.columns import column, insert_if_absent


class Lease(SQLModel, table=True):
    """A running process. It is taken for dead once it stops renewing this."""

    __tablename__ = "leases"
    __table_args__ = (UniqueConstraint("role", name="uq_leases_role"),)

    id: str = Field(sa_type=Text, primary_key=True)
    role: str | None = column(Text(), nullable=True)
    """A job that only one process may have."""
    host: str = column(Text())
    pid: int
    expires_at: float = column(Float(), default=0)
    """By the database's clock, which every machine shares."""


def clock(db: Session) -> float:
    return float(db.exec(select(extract("epoch", func.now()))).one())


def everyone(db: Session) -> Sequence[Lease]:
    return db.exec(select(Lease)).all()


def hold(db: Session, lease: Lease, seconds: float) -> Lease | None:
    """Take or renew a lease, even one that was ended. Gives the rival who has its role instead."""
    insert_if_absent(db, lease)
    rivals = select(Lease).where(Lease.role == lease.role, Lease.id != lease.id)
    if lease.role and (rival := db.exec(rivals).first()):
        return rival
    renewed = {"role": lease.role, "expires_at": clock(db) + seconds}
    db.exec(update(Lease).filter_by(id=lease.id).values(renewed))
    return None


def end(db: Session, lease_ids: Collection[str]) -> None:
    """Free their roles. The rows stay until their turns have been taken over."""
    db.exec(update(Lease).where(col(Lease.id).in_(lease_ids)).values(role=None, expires_at=0))


def remove_ended(db: Session, lease_ids: Collection[str]) -> None:
    db.exec(delete(Lease).where(col(Lease.id).in_(lease_ids), col(Lease.expires_at) == 0))
