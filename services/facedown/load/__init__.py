"""Load for a host's own deployment: tables that play random legal moves for a while."""
