"""The page that `turncoat serve` shows, and its server."""
