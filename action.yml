name: Scalewright
description: Checks the autoscale policies of a pull request, and writes what its changes will do to the job's summary.

inputs:
  folder:
    description: The folder to search for policies.
    default: .
  base:
    description: The commit to compare with. By default it is the first parent of the pull request's merge commit.
    default: ""
  page:
    description: Where your copy of the page is hosted, for the links. Without it there are none.
    default: ""
  download-modules:
    description: Whether to download remote modules first, with the terraform, tofu or bicep that is on the path.
    default: "false"
  deny-unread:
    description: Whether to fail when something that changed could not be read.
    default: "false"

runs:
  using: composite
  steps:
    - name: Get the command line
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository }}
        VERSION: ${{ github.action_ref }}
      # A release has it built. Any other version is built here, which takes some minutes.
      run: |
        tools=$RUNNER_TEMP/scalewright
        mkdir -p "$tools/bin"
        if [ -n "$VERSION" ] && gh release download "$VERSION" --repo "$REPOSITORY" --pattern "scalewright-$RUNNER_OS-$RUNNER_ARCH.tar.gz" --output "$tools/release.tar.gz"; then
          (cd "$tools" && tar -xzf release.tar.gz -C bin)
        else
          cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$tools"
        fi
        echo "$tools/bin" >>"$GITHUB_PATH"
    - name: Review
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        FOLDER: ${{ inputs.folder }}
        PAGE: ${{ inputs.page }}
        DOWNLOAD_MODULES: ${{ inputs.download-modules }}
        DENY_UNREAD: ${{ inputs.deny-unread }}
      run: |
        flags=(--base "$PAGE")
        if [ "$DENY_UNREAD" = true ]; then flags+=(--deny unread); fi
        "$GITHUB_ACTION_PATH/scripts/review-pull-request" "$BASE" "$FOLDER" "${flags[@]}"
