name: pacroute
description: Check games and their exports, or write the exports.
inputs:
  command:
    description: >-
      check fails if an export is missing, stale or would change; export writes the exports;
      check-games looks at the games alone.
    default: check
  paths:
    description: The games' files, folders and globs, one on each line.
    default: games
  out-dir:
    description: The folder of the exports.
    default: exports
  extras:
    description: The extras to install, with commas between, such as search,xlsx.
    default: ""
  args:
    description: More flags, with spaces between. A value with a space belongs in pacroute.toml.
    default: ""
runs:
  using: composite
  steps:
    # Inputs reach the scripts only as variables, so a shell never reads them as code.
    - name: Install pacroute
      shell: bash
      env:
        CHECKOUT: ${{ github.action_path }}
        EXTRAS: ${{ inputs.extras }}
      run: |
        extras=${EXTRAS//[[:space:]]/}
        if [[ ! ,$extras =~ ^(,(search|xlsx|streets|gis|dask|plot|editor|all)?)*$ ]]; then
          echo "::error title=pacroute::extras takes search, xlsx, streets, gis, dask, plot, editor and all, with commas between."
          exit 2
        fi
        python -P -m venv "$RUNNER_TEMP/pacroute"
        cd "$RUNNER_TEMP/pacroute"
        if [[ -d Scripts ]]; then cd Scripts; else cd bin; fi
        ./python -m pip install --quiet "$CHECKOUT${extras:+[$extras]}"
    # pacroute knows which compiled searches suit it, so any earlier run's folder will do.
    - name: Keep the compiled searches
      if: contains(inputs.extras, 'search') || contains(inputs.extras, 'all')
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/pacroute-cache
        key: pacroute-${{ runner.os }}-${{ runner.arch }}-${{ github.run_id }}-${{ github.job }}
        restore-keys: pacroute-${{ runner.os }}-${{ runner.arch }}-
    - name: Run pacroute
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        PATHS: ${{ inputs.paths }}
        OUT_DIR: ${{ inputs.out-dir }}
        ARGS: ${{ inputs.args }}
      run: |
        case $COMMAND in
          check) words=(batch --check "--out-dir=$OUT_DIR") ;;
          export) words=(batch --no-check "--out-dir=$OUT_DIR") ;;
          check-games) words=(check --games) ;;
          *)
            echo "::error title=pacroute::command is check, export or check-games."
            exit 2
            ;;
        esac
        set -f
        words+=(--annotations github $ARGS --)
        while IFS= read -r path; do
          [[ -z $path ]] || words+=("$path")
        done <<<"$PATHS"
        programs=$RUNNER_TEMP/pacroute/bin
        [[ -d $programs ]] || programs=$RUNNER_TEMP/pacroute/Scripts
        export NUMBA_CACHE_DIR=${NUMBA_CACHE_DIR:-$RUNNER_TEMP/pacroute-cache}
        "$programs/pacroute" "${words[@]}"
