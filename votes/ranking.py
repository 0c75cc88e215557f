"""The ranking formulas. They are generated columns, so no write can leave one out of date."""

from django.db.models import FloatField, GeneratedField
from django.db.models.expressions import RawSQL

# Ten times the votes is worth 12.5 hours. The date is Reddit's, so imported posts keep their order.
HOT = """
    sign(ups - downs) * log(greatest(abs(ups - downs), 1))
    + extract(epoch FROM created_at - timestamptz '2005-12-08 07:46:43+00')::float8 / 45000
"""

# The lower bound of the Wilson interval for the share of upvotes, with z = 1.96 and so z² = 3.8416.
BEST = """
    CASE WHEN ups > 0 AND downs >= 0 THEN
        (ups + 3.8416 / 2 - 1.96 * sqrt(ups::float8 * downs / (ups + downs) + 3.8416 / 4))
        / (ups + downs + 3.8416)
    ELSE 0 END
"""

CONTROVERSY = """
    CASE WHEN ups > 0 AND downs > 0 THEN
        (ups + downs)::float8 * least(ups, downs) / greatest(ups, downs)
    ELSE 0 END
"""


def ranking_column(formula: str) -> GeneratedField:
    expression = RawSQL(" ".join(formula.split()), [], FloatField())
    return GeneratedField(expression=expression, output_field=FloatField(), db_persist=True)
