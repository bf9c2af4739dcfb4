- id: fixcast
  name: fixcast
  description: Refuses a commit that makes a function newly too complex, or worse.
  entry: fixcast diff --staged --format table
  args: [--fail-if, complexity>15]
  language: system
  files: \.(c|h|ya?ml)$
  pass_filenames: false
