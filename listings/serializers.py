from core.api.parsing import KeywordField, PageQuery
from listings.rankings import SORTS, WINDOWS


class ListingQuery(PageQuery):
    sort = KeywordField(SORTS, default="hot")
    t = KeywordField(WINDOWS, default="day", help_text="The window of `top` and `controversial`.")
