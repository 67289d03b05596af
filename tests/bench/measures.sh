# What the benchmarks share. They run in the build folder. Each round takes every measure once, so that a machine whose
# speed drifts treats them alike, and the medians of ROUNDS rounds are printed.
set -eu

here=$(dirname "$0")
tohoku=$here/../../configs/tohoku.cfg
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# hump NAME THREADS [OPTION]...
hump() {
    name=$1 threads=$2
    shift 2
    rm -rf "${scratch:?}/$name" # clearing an old run loads libraries, which would count as memory
    ./shoal run "$here/hump.cfg" --out "$scratch/$name" --threads "$threads" "$@" >/dev/null
}

# columns NAME THREADS COUNT [OPTION]...: a case of $scheme, with nothing written
columns() {
    name=$1 threads=$2 cells=$3
    shift 3
    case $scheme in
    warm_rain) set -- "$here/../../configs/warm_rain.cfg" "$@" ;;
    cold_cloud) set -- "$here/../../configs/deep2.cfg" --set time.end=1800 --set stations.enabled=false "$@" ;;
    esac
    ./shoal run --out "$scratch/$name" --fresh --threads "$threads" \
        --set "grid.cells=$cells" --set 'groups.output=[]' --set 'groups.checkpoint=[]' "$@" >/dev/null
}

# launch NAME RANKS CASE [OPTION]...: on ranks of one thread
launch() {
    name=$1 ranks=$2
    shift 2
    mpirun --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo --mca btl_tcp_if_include lo -n "$ranks" \
        ./shoal run "$@" --out "$scratch/$name" --fresh --threads 1 >/dev/null
}

# timed NAME CASE [OPTION]...: keeps the whole process's CPU seconds
timed() {
    name=$1
    shift
    (./shoal run "$@" --out "$scratch/$name" --fresh --threads 1 >/dev/null 2>&1 && times) >"$scratch/times"
    keep "$name" "$(tail -n 1 "$scratch/times" | sed 's/m/ * 60 + /g; s/s / + /; s/s$//')"
}

# figure NAME KEY: from that run's run.json
figure() {
    sed -n "s/^  \"$2\": \"\{0,1\}\([^\",]*\).*/\1/p" "$scratch/$1/run.json"
}

# within NAME SECTION KEY
within() {
    sed -n "/^  \"$2\": {/,/}/s/.*\"$3\": \([^,]*\).*/\1/p" "$scratch/$1/run.json"
}

# seconds NAME INSTANCE
seconds() {
    sed -n "/^    \"$2\": {/,/}/s/.*\"seconds\": \([^,]*\).*/\1/p" "$scratch/$1/run.json"
}

calculate() {
    awk "BEGIN { print $1 }"
}

rate() {
    calculate "$(figure "$1" cell_updates) / $(figure "$1" loop_seconds) / 1e6"
}

# keep MEASURE EXPRESSION
keep() {
    calculate "$2" >>"$scratch/$1.values"
}

median() {
    sort -g "$scratch/$1.values" | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

take_rounds() {
    for _ in $(seq "${ROUNDS:-5}"); do
        round
    done
}
