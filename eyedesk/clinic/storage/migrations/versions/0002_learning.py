"""The archive of models and knowledge, retrained candidates, and their activations."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "archive",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("kept_at", sa.DateTime(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "candidates",
        sa.Column("name", sa.Text(), sa.ForeignKey("archive.name"), primary_key=True),
        sa.Column("trained_at", sa.DateTime(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
    )
    op.create_table(
        "activations",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("model", sa.Text(), sa.ForeignKey("candidates.name"), nullable=False),
        sa.Column("replaced", sa.Text(), nullable=False),
        sa.Column("comparison", sa.JSON(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("by", sa.Text(), nullable=False),
        sa.Column("undone_at", sa.DateTime(), nullable=True),
        sa.Column("undone_by", sa.Text(), nullable=True),
    )
