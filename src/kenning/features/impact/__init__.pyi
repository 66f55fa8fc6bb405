from .affected import Affected as Affected, Impact as Impact, impact as impact, users_of as users_of
from .doubts import unseen_changes as unseen_changes
from .observing import Observation as Observation, Observed as Observed, observe as observe
from .observing.failures import failures as failures
from .observing.frames import fit_to_keep as fit_to_keep, withheld as withheld
from .outside import changed_outside as changed_outside, inherited_settings as inherited_settings
from .selecting import NeededTests as NeededTests
from .toolchains import (
    TOOLCHAINS as TOOLCHAINS,
    installations as installations,
    runner_named as runner_named,
    toolchain_of as toolchain_of,
)
from .toolchains.toolchain import Invocation as Invocation, Runner as Runner, Toolchain as Toolchain
