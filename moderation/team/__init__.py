"""Who moderates a community: invitations, seniority and permissions."""
