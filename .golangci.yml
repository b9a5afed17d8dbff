version: "2"

run:
  build-tags: [apps]
  allow-serial-runners: true
  relative-path-mode: gomod

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/skiff/skiff]

linters:
  default: standard
  disable:
    - govet # scripts/lint runs go vet itself
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - makezero
    - modernize
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  exclusions:
    presets: [std-error-handling]

  settings:
    errcheck:
      check-type-assertions: true
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print(f|ln)?|print|println)$
          msg: stdout carries the protocol; write to an io.Writer that was passed in
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # The directions in which packages may import each other, tests included.
      rules:
        tools:
          list-mode: lax
          files: ["${base-path}/tools/**"]
          allow:
            - github.com/skiff/skiff/browser
            - github.com/skiff/skiff/budget
            - github.com/skiff/skiff/cdpx
            - github.com/skiff/skiff/extract
            - github.com/skiff/skiff/security
            - github.com/skiff/skiff/tools
          deny:
            - pkg: github.com/skiff/skiff/
              desc: tools may not import cmd or e2e
        browser:
          list-mode: lax
          files: ["${base-path}/browser/**"]
          allow:
            - github.com/skiff/skiff/browser
            - github.com/skiff/skiff/cdpx
            - github.com/skiff/skiff/security
          deny:
            - pkg: github.com/skiff/skiff/
              desc: browser may import only cdpx and security
        cdpx:
          list-mode: lax
          files: ["${base-path}/cdpx/**"]
          allow:
            - github.com/skiff/skiff/cdpx
          deny:
            - pkg: github.com/skiff/skiff/
              desc: cdpx imports no other top-level package
        extract:
          list-mode: lax
          files: ["${base-path}/extract/**"]
          allow:
            - github.com/skiff/skiff/cdpx/fault
            - github.com/skiff/skiff/extract
          deny:
            - pkg: github.com/skiff/skiff/
              desc: extract imports only the error type
        budget:
          list-mode: lax
          files: ["${base-path}/budget/**"]
          allow:
            - github.com/skiff/skiff/budget
            - github.com/skiff/skiff/cdpx/fault
          deny:
            - pkg: github.com/skiff/skiff/
              desc: budget imports only the error type
        security:
          list-mode: lax
          files: ["${base-path}/security/**"]
          allow:
            - github.com/skiff/skiff/cdpx/fault
            - github.com/skiff/skiff/security
          deny:
            - pkg: github.com/skiff/skiff/
              desc: security imports only the error type
        # Within a folder, the compiler refuses a cycle. These keep apart what it would let through.
        cdpx-reading:
          list-mode: lax
          files: ["${base-path}/cdpx/read/**", "${base-path}/cdpx/locate/**", "${base-path}/cdpx/query/**", "${base-path}/cdpx/recorder/**", "${base-path}/cdpx/audit/**", "${base-path}/cdpx/inspect/**", "${base-path}/cdpx/vitals/**", "!$test"]
          deny:
            - pkg: github.com/skiff/skiff/cdpx/action
              desc: what reads a page sends it no input
        cdpx-data:
          list-mode: lax
          files: ["${base-path}/cdpx/outline/**", "${base-path}/cdpx/place/**", "${base-path}/cdpx/records/**", "${base-path}/cdpx/keys/**", "${base-path}/cdpx/values/**", "${base-path}/cdpx/marks/**", "${base-path}/cdpx/pixels/**", "${base-path}/cdpx/inspect/cascade/**", "!$test"]
          deny:
            - pkg: github.com/skiff/skiff/cdpx$
              desc: plain data needs no browser
            - pkg: github.com/skiff/skiff/cdpx/wire
              desc: plain data needs no browser
        browser-launch:
          list-mode: lax
          files: ["${base-path}/browser/launch/**", "!$test"]
          deny:
            - pkg: github.com/skiff/skiff/browser$
              desc: starting a browser knows nothing of tabs
            - pkg: github.com/skiff/skiff/browser/internal/contexts
              desc: starting a browser knows nothing of tabs
            - pkg: github.com/skiff/skiff/cdpx$
              desc: starting a browser knows nothing of tabs
        browser-pool:
          list-mode: lax
          files: ["${base-path}/browser/pool/**", "${base-path}/browser/jar/**", "!$test"]
          deny:
            - pkg: github.com/skiff/skiff/browser$
              desc: the fetch pool and the cookie jar do without a caller's tabs
            - pkg: github.com/skiff/skiff/cdpx$
              desc: the fetch pool and the cookie jar do without a caller's tabs
        tool-families:
          list-mode: lax
          files: ["${base-path}/tools/act/**", "${base-path}/tools/read/**", "${base-path}/tools/files/**", "${base-path}/tools/sites/**", "${base-path}/tools/debug/**", "${base-path}/tools/inspect/**", "${base-path}/tools/media/**", "${base-path}/tools/fetch/**", "${base-path}/tools/journal/**", "${base-path}/tools/login/**", "${base-path}/tools/page/**", "!$test"]
          allow:
            - github.com/skiff/skiff/tools/call
            - github.com/skiff/skiff/tools/page
            - github.com/skiff/skiff/tools/flow/flowfile
            - github.com/skiff/skiff/tools/flow/notebook
            - github.com/skiff/skiff/tools/har
            - github.com/skiff/skiff/tools/sessions
          deny:
            - pkg: github.com/skiff/skiff/tools/
              desc: a family of tools imports no other
        below-the-tools:
          list-mode: lax
          files: ["${base-path}/tools/call/**", "${base-path}/tools/flow/notebook/**", "${base-path}/tools/flow/flowfile/**", "!$test"]
          allow:
            - github.com/skiff/skiff/tools/flow/flowfile
            - github.com/skiff/skiff/tools/flow/notebook
          deny:
            - pkg: github.com/skiff/skiff/tools/
              desc: the call path knows no tool
        fault:
          files: ["${base-path}/cdpx/fault/**", "!$test"]
          allow: [$gostd]
        mcp:
          list-mode: lax
          files:
            - $all
            - "!${base-path}/cmd/**"
            - "!${base-path}/e2e/**"
            - "!${base-path}/tools/**"
          deny:
            - pkg: github.com/mark3labs/mcp-go
              desc: only tools and cmd know MCP
        call-path:
          list-mode: lax
          files: ["${base-path}/tools/call/**"]
          deny:
            - pkg: github.com/mark3labs/mcp-go
              desc: the call path serves every transport, so it knows no MCP
