"""Webhooks: the jobs tell the host's own systems of results, failed audits, disputes and rulings."""
