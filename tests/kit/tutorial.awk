# Turns a page into the shell script that does what it says: `sh` blocks are run, and any other block is saved under
# the name in the line above it.
/^```sh$/ { block = "sh"; next }
/^```[a-z]+$/ { block = "file"; gsub(/`/, "", above); print "mkdir -p $(dirname " above "); cat >" above " <<'END'"; next }
/^```$/ { if (block == "file") print "END"; block = ""; next }
block { print }
{ above = $0 }
