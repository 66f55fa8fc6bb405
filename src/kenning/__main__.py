"""`python -m kenning`."""

from kenning.interfaces.cli import main

main()
