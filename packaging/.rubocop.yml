# Homebrew's own style, where it differs from the default.
AllCops:
  NewCops: enable
  SuggestExtensions: false
Layout/SpaceAroundOperators:
  Enabled: false
Style/StringLiterals:
  EnforcedStyle: double_quotes
