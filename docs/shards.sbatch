#!/bin/sh
# Runs one fixcast command as a Slurm job array, a shard to a task:
#
#   sbatch --wait --array=1-4 docs/shards.sbatch OUT batch runs/ --budget 2h
#   cat OUT/*.jsonl > rows.jsonl
#
# To run only task 3 again: SHARDS=4 sbatch --wait --array=3 docs/shards.sbatch ...
#
#SBATCH --job-name=fixcast
#SBATCH --cpus-per-task=1
set -eu

out=$1
shift
shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}

mkdir -p "$out"
exec "${FIXCAST:-fixcast}" "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
    --jobs "$SLURM_CPUS_PER_TASK" --format jsonl -o "$out/$SLURM_ARRAY_TASK_ID-of-$shards.jsonl"
