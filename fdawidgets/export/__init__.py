"""Results to take away: code, tables and figures."""
