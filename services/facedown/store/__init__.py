"""Event streams of any kind in Redis: appends, request ids, indexes, queues, backup and rebuild."""
