- id: repotector
  name: repotector gates
  description: Stop a commit that introduces a regression. Only a finding blocks.
  language: python
  entry: |-
    sh -c 'set -f; IFS=; said=$(REPOTECTOR_COMMIT_HOOK=1 repotector gates --staged 2>&1); case $?:$said in 10:*|1:*verdict:?fail*) printf %s $said; echo; exit 1 ;; 11:*) printf %s $said; echo ;; 12:*) echo repotector could not check all of this commit:; printf %s $said; echo ;; 0:*) ;; *) echo repotector could not check this commit: $said | head -n 1 ;; esac'
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
