"""Whom the owner has let in or shut out, and the links that make an owner."""

from collections.abc import Collection, Sequence
from hashlib import sha256

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, func, select

from storage.columns import storable
from storage.statements import insert_if_absent, run
from storage.tables import Member, OwnerLink, Role, Turn

_ROLES = (
    select(Member.role)
    .where(col(Member.name).in_(bindparam("names")))
    .order_by(col(Member.id).desc())
)


def everyone(db: Session) -> Sequence[Member]:
    return db.exec(select(Member).order_by(col(Member.id))).all()


def role_of(db: Session, names: Collection[str]) -> Role | None:
    """The role of a user with this id and @name: owner, or else the latest decision."""
    roles = run(db, _ROLES, {"names": list(names)}).scalars().all()
    return Role.OWNER if Role.OWNER in roles else next(iter(roles), None)


def decide(db: Session, name: str, role: Role) -> None:
    db.exec(delete(Member).filter_by(name=name))
    insert_if_absent(db, Member(name=name, role=role))


def has_owner(db: Session) -> bool:
    return db.exec(select(Member).where(Member.role == Role.OWNER)).first() is not None


def owners_id(db: Session, named: str) -> int | None:
    """`named` is the settings' owner, if any. An @name has an id only once it has had a turn."""
    name = named or db.exec(select(Member.name).where(Member.role == Role.OWNER)).first() or ""
    if name.startswith("@"):
        query = select(Turn.sender_id).where(func.lower(Turn.username) == name[1:])
        return db.exec(query.order_by(col(Turn.id).desc()).limit(1)).first()
    return int(name) if name.isdecimal() else None


def add_link(db: Session, code: str) -> None:
    db.add(OwnerLink(digest=_digest(code)))


def claim(db: Session, code: str, name: str) -> bool:
    """Make `name` the owner, if `code` is that of a link. That uses up every link."""
    links = db.exec(select(OwnerLink.digest).order_by(OwnerLink.digest).with_for_update()).all()
    if _digest(code) not in links:
        return False
    db.exec(delete(OwnerLink))
    decide(db, name, Role.OWNER)
    return True


def _digest(code: str) -> str:
    """Reading the database, or a backup of it, must not make anyone the owner."""
    return sha256(storable(code).encode()).hexdigest()
