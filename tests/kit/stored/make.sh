#!/bin/sh
# make.sh SHOAL VERSION: stores the cases, run to half time and to their end, as VERSION.tar.gz. It replaces that file
# only once all have run. An archive keeps git from changing line ends, which the checkpoints' checksums would notice.
set -eu
shoal=$1
[ "$("$shoal" --version)" = "shoal $2" ] || { echo "$shoal is not version $2; build it again" >&2; exit 1; }
here=$(cd "$(dirname "$0")" && pwd)
top=$here/../../..
work=$(mktemp -d /tmp/shoal-XXXXXX) # the runs record where their inputs lay
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$here"/cases/* "$top/configs/warm_rain.cfg" "$top/configs/mixed1.cfg" "$top/configs/heat.cfg" .
cp "$top"/components/forcing/*/*.trial.nc "$top"/components/forcing/*/*.trial.spw \
    "$top"/components/forcing/*/*.trial.pre "$top"/components/forcing/*/*.trial.win \
    "$top/components/halo/replay/replay.trial.nc" .

# whole NAME [SETTINGS [MOVED]]. MOVED has the flags that tell `shoal resume` where the inputs that still act now lie.
whole() {
    echo "${2:-}" >"$1.layer.cfg"
    echo "${3:-}" >"$1.moved"
    "$shoal" run "$1.cfg" "$1.layer.cfg" --out "$1.whole" --set 'groups.checkpoint=[]'
}

# store NAME HALF-TIME [SETTINGS [MOVED]]
store() {
    whole "$1" "${3:-}" "${4:-}"
    "$shoal" run "$1.cfg" "$1.layer.cfg" --out "$1.half" --set "time.end=$2" --set checkpoint.keep=1
}

# store_stopped NAME STEPS [SETTINGS [MOVED]], for a run that cannot be continued past its end. A call takes one step.
store_stopped() {
    whole "$1" "${3:-}" "--unset time.wall_limit ${4:-}"
    for _ in $(seq "$2"); do
        "$shoal" run "$1.cfg" "$1.layer.cfg" --out "$1.half" --set time.wall_limit=1e-9 --set checkpoint.keep=1 ||
            [ $? = 75 ]
    done
}

store coast 7200 '' '--set displacement.file=slide.tt3'
store port 80 '' '--set bathymetry.files=relief.asc'
store shelf 5400 '' '--set spiderweb.file=spiderweb.trial.spw
--set oceanweather.file=["oceanweather.trial.pre","oceanweather.trial.win"]'
store_stopped beach 9 '' '--set replay.file=replay.trial.nc --set weather.file=weather.trial.nc
--set precipitation.file=precipitation.trial.nc'
store slices 20
store warm_rain 1200 'grid = { cells = 2; }; time = { end = 2400; }; warm_rain = { levels = 30; step = 10; };
netcdf_out = { every = 600; };'
store mixed1 1200 'grid = { cells = 2; }; time = { end = 2400; }; cold_cloud = { levels = 20; step = 10; };
netcdf_out = { every = 600; };'
store heat 0.5 'grid = { cells = [16, 16]; };'

"$shoal" ensemble study.cfg --members study.csv --out study.ensemble --set checkpoint.keep=1
"$shoal" greens study.cfg --out study.greens
"$shoal" sum study.cfg --greens study.greens --out study.sum

tar --sort=name --owner=0 --group=0 -czf .archive ./*
mv .archive "$here/$2.tar.gz"
