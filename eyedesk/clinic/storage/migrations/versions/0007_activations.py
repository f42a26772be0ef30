"""Every job's models become candidates, and are put to use by activations, as only triage's were."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("candidates", sa.Column("job", sa.Text(), nullable=False, server_default="triage"))
    op.add_column("candidates", sa.Column("subject", sa.Text(), nullable=False, server_default=""))
    op.add_column(
        "candidates", sa.Column("retrained", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.execute("UPDATE candidates SET retrained = true")
    # A tool's verdict is its training's. A diagnosis model has never been compared, so it has none yet.
    op.execute(
        """INSERT INTO candidates (name, trained_at, origin, objections, job, subject)
        SELECT model, started_at, origin, CASE WHEN job != 'diagnosis' THEN problem END, job, subject
        FROM trainings WHERE id IN (SELECT min(id) FROM trainings WHERE model IS NOT NULL GROUP BY model)
        AND model NOT IN (SELECT name FROM candidates)"""
    )
    # Only the audit trail knows who chose a tool's model, and when. Its training is the nearest record.
    op.execute(
        """INSERT INTO activations (model, replaced, comparison, at, "by")
        SELECT model, '', '{}', started_at, "by" FROM trainings
        WHERE id IN (SELECT max(id) FROM trainings JOIN tool_models USING (model) GROUP BY model)"""
    )
    op.drop_table("tool_models")
