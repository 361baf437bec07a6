"""How much of the machine this process may use."""


def usable_cores() -> int:
    """The cores that the process's affinity and its container's quota leave it."""
    import loky

    return int(loky.cpu_count())
