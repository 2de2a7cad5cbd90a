"""Checking a record, explaining it, and the AuditService. Only the service needs a host."""
