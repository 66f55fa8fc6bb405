from kenning.interfaces.command import Access
from kenning.interfaces.commands import COMMANDS


def test_servers_set_up_and_upkeep_are_for_the_user_alone():
    upkeep = {name for name in COMMANDS if name.startswith("journal ")}
    reserved = {name for name, command in COMMANDS.items() if command.access is Access.USER}
    assert reserved == {"mcp", "lsp", "view", "hook", "init", "grant", *upkeep}


def test_a_flag_that_states_an_access_raises_its_commands():
    stated = [(each, command) for command in COMMANDS.values() for each in command.arguments if each.access]
    assert stated and all(argument.access > command.access for argument, command in stated)
