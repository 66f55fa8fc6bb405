from kenning.interfaces.access import ACCESS, RAISED
from kenning.interfaces.commands import COMMANDS

SERVERS = {"mcp", "lsp", "view", "hook"}
FOR_THE_USER = {"init", *(name for name in COMMANDS if name.startswith("journal "))}


def test_every_command_has_a_row_or_is_exempt():
    assert COMMANDS.keys() - ACCESS.keys() - SERVERS - FOR_THE_USER == set(), "add it to interfaces/access.py"


def test_no_exempt_command_has_a_row():
    assert not ACCESS.keys() & (SERVERS | FOR_THE_USER)


def test_each_raising_flag_exists_and_raises():
    for (name, flag), access in RAISED.items():
        assert access > ACCESS[name] and f"--{flag}" in [argument.name for argument in COMMANDS[name].arguments]
