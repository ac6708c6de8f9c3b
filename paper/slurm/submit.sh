#!/usr/bin/env bash
# Scores the study as a Slurm job array, then merges the shards into FOLDER. Run it on a login node, after `npm ci`.
# Running it again scores only the shards that are missing.
set -euo pipefail

if [[ $# -lt 2 || ! $1 =~ ^[1-9][0-9]*$ || $2 == -* ]]; then
  echo "Usage: $0 SHARDS FOLDER [flags of paper:reproduce, such as --model ID]" >&2
  exit 2
fi
if ! command -v sbatch >/dev/null; then
  echo "sbatch is not on the PATH. Run this on a login node of a Slurm cluster." >&2
  exit 1
fi
shards=$1 folder=$2
shift 2
checkout=$(cd "$(dirname "$0")/../.." && pwd)
commands=$checkout/paper/dist/commands

merge=("$folder" --out "$folder" --no-figures)
for flag in "$@"; do
  if [[ $flag == --force ]]; then merge+=(--force); fi
done

# Build and download here, once. The tasks then only read, so they cannot race and need no network.
"$checkout/node_modules/.bin/tsc" --build "$checkout/paper"
node "$commands/reproduce.js" "$@" --out "$folder" --shard "1/$shards" --download-only
mkdir -p "$folder/shards"

array=$(sbatch --parsable --array="1-$shards" --output="$folder/shards/%a-of-$shards.log" \
  "$checkout/paper/slurm/shard.sbatch" "$commands" "$shards" "$@" --out "$folder")
# After any outcome, not only success: a merge that lacks shards fails with their numbers, and does not wait for ever.
merging=$(sbatch --parsable --dependency="afterany:${array%%;*}" --output="$folder/shards/merge.log" \
  "$checkout/paper/slurm/merge.sbatch" "$commands" "${merge[@]}")
echo "Submitted $shards shards as job $array and their merge as job $merging. Logs are in $folder/shards."
