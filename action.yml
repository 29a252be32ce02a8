name: Repotector
description: Fails a change only for what it introduces, under the policy of its base.
branding:
  icon: shield
  color: green

inputs:
  command:
    description: The words after `repotector`. For `gates`, the base and the approval are worked out.
    default: gates
  working-directory:
    description: A folder of the repository to judge.
    default: .
  version:
    description: A tag, branch or commit of Repotector. By default, the action's own ref.
    default: ""
  approved:
    description: >-
      `true` passes the gates that ask for approval, and `false` never does. By default the
      `repotector:approved` label approves a pull request until its next push.
    default: ""
  merged-into:
    description: >-
      Branches besides the default one that pull requests are merged into, such as
      `develop release/*`. A push to one of them counts as approved.
    default: ""
  sarif:
    description: "`true` also uploads the findings to code scanning. Needs `security-events: write`."
    default: "false"

outputs:
  verdict:
    description: "`pass`, `fail` or `unknown`."
    value: ${{ steps.run.outputs.verdict }}
  sarif-file:
    description: The SARIF file, if `sarif` is `true`.
    value: ${{ steps.run.outputs.sarif-file }}

# Other actions are named by commit, which some organisations require of every action that they run.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install Repotector
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_VERSION: ${{ inputs.version }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        # Or Windows would run a git.exe that the repository holds.
        NoDefaultCurrentDirectoryInExePath: "1"
      run: 'bash "$GITHUB_ACTION_PATH/action/python.sh" "${BASE_PYTHON:-python3}" install.py'

    - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.cache }}
        key: repotector-${{ runner.os }}-${{ github.sha }}
        restore-keys: repotector-${{ runner.os }}-

    - id: run
      name: Run Repotector
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_APPROVED: ${{ inputs.approved }}
        INPUT_MERGED_INTO: ${{ inputs.merged-into }}
        INPUT_SARIF: ${{ inputs.sarif }}
        NoDefaultCurrentDirectoryInExePath: "1"
      run: 'bash "$GITHUB_ACTION_PATH/action/python.sh" "$PYTHON" run.py'

    # Now and not at the job's end, when the repository's own code has had its turn at the folder.
    - if: ${{ !cancelled() && github.event_name == 'push' && steps.run.outputs.verdict != '' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.cache }}
        key: repotector-${{ runner.os }}-${{ github.sha }}

    - if: ${{ !cancelled() && steps.run.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.run.outputs.sarif-file }}
        category: repotector
