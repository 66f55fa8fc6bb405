name: Kenning review
description: Annotates a pull request with what it has broken or forgotten. It needs a checkout with all its history.

inputs:
  base:
    description: The revision from which the change forked. By default, the pull request's base or the commit before.
    default: ${{ github.event.pull_request.base.sha || 'HEAD^' }}
  working-directory:
    description: The project's folder.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install Kenning
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/kenning"
        "$RUNNER_TEMP/kenning/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
      run: |
        "$RUNNER_TEMP/kenning/bin/kenning" review --format github --all -- "$BASE"
