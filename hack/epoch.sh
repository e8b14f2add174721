#!/usr/bin/env bash
# Prints the time that is stamped on the archives and the image, in Unix seconds.
# It is the last commit's, so that building again gives the same digests.
set -euo pipefail

echo "${SOURCE_DATE_EPOCH:-$(git -C "$(dirname "$0")" log -1 --format=%ct 2>/dev/null || echo 0)}"
