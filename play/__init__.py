"""A person at the table: the session, the terminal and the web page."""
