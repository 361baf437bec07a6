"""Dead of Winter: a colony of survivors, one of whose players may be a hidden betrayer."""
