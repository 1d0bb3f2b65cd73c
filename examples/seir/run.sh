#!/bin/sh
# An SEIR outbreak among 2,000 people, with and without 60 days of distancing. Writes to the folder output.
set -eu
mkdir -p output
{ echo id && seq 2000; } >output/people.csv
echo "nodes: people.csv" >output/people.yaml

tiewise netest output/people.yaml edges --target-stats 3000 --duration 30 --seed 1 --out output/contacts.json
tiewise netsim output/contacts.json --model seir.yaml --scenarios scenarios.csv --nsteps 200 --nsim 40 --seed 1 \
    --out output/seir.json
tiewise report output/seir.json --out output/report.html
