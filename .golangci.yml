version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - errorlint
    - gocyclo
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    gocyclo:
      min-complexity: 40 # a switch over an instruction set is long, not hard
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
          arguments: [disable-stuttering-check]
        - name: package-comments
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: superfluous-else
  exclusions:
    presets:
      - std-error-handling # Close, Flush and printing

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
