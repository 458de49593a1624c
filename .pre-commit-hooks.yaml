- id: pacroute-games
  name: pacroute games
  description: Check each changed game under its settings.
  entry: pacroute check --games --force-exclude
  args: [--] # a file's name may begin with a dash
  language: python
  additional_dependencies: [openpyxl]
  files: (?i)(\.(csv|tsv|tab|xlsx|xlsm|kml|kmz|geojson|json|gpx)|(^|/)pacroute\.toml)$
  require_serial: true

- id: pacroute-exports
  name: pacroute exports
  description: Fail if an export is missing, stale or would change.
  entry: pacroute batch --check
  args: [games, --out-dir, exports]
  language: python
  additional_dependencies: [openpyxl]
  pass_filenames: false
  always_run: true # a deleted game changes no file that pre-commit would list
