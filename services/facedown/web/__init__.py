"""The API over Connect and gRPC-Web, and the table in the browser."""
