#!/usr/bin/env bash
# The job that submit.sh starts after the array.
#SBATCH --job-name=hallumetry-merge
#SBATCH --mem=2G
#SBATCH --time=00:10:00
commands=$1
shift
exec node "$commands/merge.js" "$@"
