#!/bin/bash
source "$(dirname "$0")/../lib/money.sh" # @edge imports lib/money.sh

export LIMIT=10 # @block variable ::LIMIT

# The sum of its lines.
total() { # @block function ::total
    rounded "${LIMIT}" # @edge calls lib/money.sh::rounded @edge uses ::LIMIT
    announce # @maybe calls lib/talk.sh::announce
}

function owed {
    local LIMIT=5 total
    echo "$LIMIT" "$total" total # @never ::LIMIT @never ::total
}
