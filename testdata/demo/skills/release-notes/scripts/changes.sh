#!/bin/sh
# Lists the commits since the tag in $1.
git log --no-merges --format="%h %s" "$1"..HEAD
