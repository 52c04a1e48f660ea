"""Comparing stored data with what it opens as."""


def within(part, whole):
    """Whether `whole` has all of `part`. Its dicts may have further keys."""
    if isinstance(part, dict):
        return all(key in whole and within(value, whole[key]) for key, value in part.items())
    if isinstance(part, list):
        return len(part) == len(whole) and all(map(within, part, whole))
    return part == whole
