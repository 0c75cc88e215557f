"""What every page needs: middleware, sessions, forms, templates and error pages."""
