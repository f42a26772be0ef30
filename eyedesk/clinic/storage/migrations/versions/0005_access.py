"""Known devices, wall displays, forms already sent, and how a link or a sign-in ends."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("invitations", sa.Column("ended", sa.Text(), nullable=True))
    op.add_column("sign_ins", sa.Column("ends_at", sa.DateTime(), nullable=True))
    op.create_table(
        "known_devices",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("staff_id", sa.Integer(), sa.ForeignKey("staff.id"), primary_key=True),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "sent_forms",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("salt", sa.Text(), nullable=False),
        sa.Column("sent_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "displays",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("link_digest", sa.Text(), nullable=False),
        sa.Column("link_expires_at", sa.DateTime(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("revoked_at", sa.DateTime(), nullable=True),
    )
