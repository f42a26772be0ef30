"""What barred a candidate, and which form started a training."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("candidates", sa.Column("objections", sa.Text(), nullable=True))
    op.add_column("trainings", sa.Column("form_key", sa.Text(), nullable=True))
    # Until now only a training from a page kept the gate's verdict. A later activation shows that it passed.
    op.execute("UPDATE trainings SET problem = '' WHERE model IN (SELECT model FROM activations)")
    op.execute("UPDATE candidates SET objections = (SELECT max(problem) FROM trainings WHERE model = name)")
    op.execute("UPDATE candidates SET objections = '' WHERE name IN (SELECT model FROM activations)")
