#!/bin/sh
# HIV over 15 years on main, casual and one-off ties, with and without PrEP after a burn-in of 5.
# The survey is simulated and the parameters are illustrative. Writes to the folder output.
# Usage: run.sh [PEOPLE]
set -eu
people=${1:-1000}
mkdir -p output

fit() {
    layer=$1
    shift
    tiewise netest "survey/$layer.yaml" "$@" --population "$people" --seed 1 --out "output/$layer.json"
}
fit main "edges + nodematch('age_group') + concurrent" --departure-rate 0.00064
fit casual "edges + nodematch('age_group') + nodefactor('partnered')" --departure-rate 0.00064
fit once "edges + nodefactor('age_group')" --duration 1

simulate() {
    tiewise netsim output/main.json output/casual.json output/once.json --model hiv.yaml --seed 1 "$@"
}
simulate --init chronic.num=$((people / 10)) --nsteps 259 --nsim 5 --save-state output/burn-in
simulate --from-state output/burn-in --scenarios scenarios.csv --nsteps 780 --out output/hiv.json
tiewise report output/hiv.json --out output/report.html
