rounded() { echo "$1"; }
