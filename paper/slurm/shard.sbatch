#!/usr/bin/env bash
# One task of the array that submit.sh starts. Set your cluster's partition, account and GPUs here.
#SBATCH --job-name=hallumetry-shard
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --time=04:00:00
#SBATCH --requeue
commands=$1 shards=$2
shift 2
HF_HUB_OFFLINE=1 exec node "$commands/reproduce.js" "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
