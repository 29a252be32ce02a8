"""What the user's own agent is told when asked to draw decisions out of a repository."""

SKILL_NAME = "repotector-decisions"
SKILL_SUMMARY = (
    "Extract, triage and refine this repository's decisions, conventions and gotchas. "
    "Use when asked to document why the code is as it is, or to review candidate records."
)

INSTRUCTIONS = """\
Find what this repository knows and has not written down, and leave it as candidate records for
a person to confirm. Do not promote, reject or retire a record, and do not edit a confirmed one.

## 1. Extract
- Read what is recorded already with `decisions_query` or `repotector decisions list`.
- Run `repotector decisions suggest --dry-run` for leads: warning comments, reverts, files that
  change together, owners. `repotector decisions stats` names the busy files that no record
  covers, and what earlier agents found missing.
- Read the code and the commits behind each lead. Look for three things:
  - a decision: something chosen over an alternative that a newcomer would propose;
  - a convention: a way of doing things that no linter checks;
  - a gotcha: an edit that looks safe and breaks something.

## 2. Triage
Keep a finding only if all of these hold:
- It would change what a competent newcomer does, and the code does not make it obvious.
- The repository gives the reason. Never make one up.
- No record says it already. If one says it wrongly, supersede that one.

## 3. Refine and record
Call `record_decision` once for each finding (or `repotector decisions add`):
- `chose`: the rule, as one imperative sentence. Start a choice of library with "Use".
- `because`: what goes wrong otherwise.
- `over`: each option turned down, by its package name, with `why`.
- `paths`: the narrowest files, folders or globs that it holds for. None if it holds everywhere.
- `kind`: decision, convention or gotcha.
- `evidence`: a `path` and a `quote` copied exactly from that file. A quote that is not there is
  refused.

To refine a candidate that `decisions suggest` wrote, record the better one with `supersedes`.

## 4. Hand over
Run `repotector decisions lint` and mend what is yours. Then list for the person each candidate
with its id, and say whether you would promote or reject it, and why.
"""
