from kenning.features.editor.buffers import Buffers
from kenning.features.editor.renames import renamed_blocks

CART = "class Cart:\n    def copy(self):\n        return Cart()\n\n\ndef total(cart):\n    return sum(cart)\n"


def renames(*texts, reloaded=0):
    """What is found when a file goes through some texts, the first few of which come from the disk, and is saved."""
    buffers = Buffers()
    for at, text in enumerate((CART, *texts)):
        buffers.change("a.py", text)
        buffers.match_disk(["a.py"] if at <= reloaded else [])
    buffers.save("a.py")
    before, after, _, respelt = buffers.take_edits()
    return {each.old.block.id[6:]: each.new.block.id[6:] for each in renamed_blocks(before, after, respelt)}


def test_a_renamed_class_takes_its_members_along():
    assert renames(CART.replace("Cart", "Bag") + "\n") == {"Cart": "Bag", "Cart.copy": "Bag.copy"}


def test_a_name_that_is_typed_bit_by_bit_is_followed_though_the_body_changes_too():
    typed = [CART.replace("total", name) for name in ("tot", "t", "ta", "tally")]
    assert renames(*typed, typed[-1].replace("sum(cart)", "0 if cart is None else 1")) == {"total": "tally"}


def test_a_definition_that_replaces_another_is_no_rename():
    assert renames(CART.replace("total(cart):\n    return sum(cart)", "size(cart):\n    return len(cart)")) == {}


def test_a_rename_that_came_from_the_disk_is_not_the_editors():
    checked_out = CART.replace("total", "tally")
    assert renames(checked_out, checked_out + "X = 1\n", reloaded=1) == {}
