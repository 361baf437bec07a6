"""The speed benchmark behind `turncoat bench`."""
