"""A program can know every error that it may meet."""

import kenning


def descendants(cls):
    for each in cls.__subclasses__():
        yield each
        yield from descendants(each)


def test_every_error_with_a_code_of_its_own_is_public():
    public = [getattr(kenning, name) for name in kenning.__all__]
    assert [cls for cls in descendants(kenning.KenningError) if "code" in vars(cls) and cls not in public] == []
