"""Reddit's Markdown: CommonMark with Reddit's additions and its limits on links, rendered once on write."""

from core.markdown.excerpts import excerpt, plain_text
from core.markdown.renderer import render_markdown, render_or_refuse

__all__ = ["excerpt", "plain_text", "render_markdown", "render_or_refuse"]
