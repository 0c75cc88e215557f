"""The site's ways of writing a time, for the admin's templates."""

from django.template import Library

from core.web import display

register = Library()
register.filter(display.ago)
register.filter(display.until)
