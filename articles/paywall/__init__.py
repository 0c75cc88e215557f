"""Who may read past the opening of a metered article."""
