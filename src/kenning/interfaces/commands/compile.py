"""The command that compiles a packet."""

from kenning.interfaces.command import Command, flag, positional, repeated, value

COMMANDS = (
    Command(
        "context",
        "compile what a task needs into a packet that fits a token budget",
        'kenning context "rounding is off by a cent" --for src/tax.py::income_tax --budget 2000',
        (
            positional("text", "the task, a bug report or a traceback", nargs="?"),
            repeated("--for", "ID", "a block that the packet must hold", dest="for_"),
            value("--diff", "REV", "take the blocks changed since this git revision as targets"),
            flag("--failures", "take the observed failures that still stand as targets"),
            value("--task", "T", "bring back this task's memory"),
            value("--budget", "N", "the most tokens that the text may cost (8000)", type=int),
            repeated("--seen", "DIGEST", "only refer to what this earlier packet showed, where it is unchanged"),
            value("--trust", "CLASS", "the least trusted documents and captures to take (local-untrusted)"),
            repeated("--view", "TYPE", "take only the captures that have this view"),
            value("--mission", "NAME", "give the packet that this mission's activation bound, or stop"),
            value("--part", "NAME", "with --mission, the part of its split"),
            repeated("--finding", "ID", "with --mission, a capture to add as evidence"),
        ),
        lambda packet: [packet.text.removesuffix("\n")],
        bounded=False,
    ),
)
