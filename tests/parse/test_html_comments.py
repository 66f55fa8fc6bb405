"""What a reader of Markdown does not see mentions nothing."""

import pytest

from kenning.parse.languages import parse

TEXT = """# Café

é `seen_one` <!-- `hidden_one`
hidden_two() --> `seen_two`

> <!--
>
> [[hidden-three]]
> -->

`<!--` `seen_three` `-->`

<!-- `hidden_four`
"""


@pytest.mark.parametrize("path", ["a.md", "a.mdx", "AGENTS.md", ".knowledge/entities/gotcha-a.md"])
def test_a_comment_mentions_nothing_and_code_opens_no_comment(path):
    found = str(parse(path, TEXT).references)
    assert "hidden" not in found
    assert all(name in found for name in ("seen_one", "seen_two", "seen_three"))
