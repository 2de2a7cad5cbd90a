"""Records of ended tables, in a folder or an object store."""
