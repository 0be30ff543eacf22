# pre-commit builds the Python package, which has the command in it; docs/cli.md shows how to use them.
- id: assay-scan
  name: Validate every file that has a JSON Schema
  description: Scans the whole repository, since a change to a schema bears on files that did not change.
  entry: assay scan
  language: python
  pass_filenames: false
  always_run: true
- id: assay-validate
  name: Validate documents against a JSON Schema
  description: Give the schema as the first of `args`, and choose the documents with `files`.
  entry: assay validate
  language: python
  files: (?i)\.(json|jsonl|ndjson|ya?ml|toml)$
  require_serial: true
- id: assay-lint
  name: Lint JSON Schemas
  description: Finds what is legal in schemas and almost surely not meant.
  entry: assay lint
  language: python
  files: (?i)(^|[./])schema\.(json|ya?ml)$
  require_serial: true
- id: assay-check
  name: Check JSON Schemas
  description: Checks that schemas are usable and match their meta-schemas.
  entry: assay check --meta
  language: python
  files: (?i)(^|[./])schema\.(json|ya?ml)$
  require_serial: true
