"""The API over Connect, gRPC-Web and WebSockets, and the table in the browser."""
