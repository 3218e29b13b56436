"""Which processes are alive, and which of them is the receiver."""

from collections.abc import Collection, Sequence

from sqlalchemy import Float, Text, UniqueConstraint, bindparam
from sqlmodel import Field, Session, SQLModel, col, delete, extract, func, select, update

from storage.columns import column
from storage.statements import insert_if_absent, run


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


_CLOCK = extract("epoch", func.now())
_EVERYONE = select(Lease, col(Lease.expires_at) < _CLOCK)
_RENEW = (
    update(Lease)
    .where(col(Lease.id) == bindparam("lease"))
    .values(expires_at=_CLOCK + bindparam("seconds", type_=Float()))
)


def everyone(db: Session) -> Sequence[tuple[Lease, bool]]:
    """Each with whether it has run out."""
    return db.exec(_EVERYONE).all()


def hold(db: Session, lease: Lease, seconds: float) -> Lease | None:
    """Take or renew a lease, even one that was ended. Gives the rival who has its role instead."""
    while not run(db, _RENEW, {"lease": lease.id, "seconds": seconds}).rowcount:
        rivals = select(Lease).filter_by(role=lease.role)
        if not insert_if_absent(db, lease) and (rival := db.exec(rivals).first()):
            return rival
    return None


def end(db: Session, lease_ids: Collection[str]) -> None:
    """Free their roles, and the turns that they have claimed."""
    db.exec(delete(Lease).where(col(Lease.id).in_(lease_ids)))
