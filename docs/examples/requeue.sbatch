#!/bin/sh
# Runs a case of any length as a chain of jobs:   sbatch requeue.sbatch CASE.cfg [OPTION]...
#SBATCH --time=12:00:00
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=16
#SBATCH --requeue
#SBATCH --open-mode=append

# The limit is Slurm's, less two minutes for the job to start. Never add --fresh: each job would start over.
srun shoal run --threads "$SLURM_CPUS_PER_TASK" --set time.wall_limit="718 min" "$@"
status=$?
if [ $status -eq 75 ]; then
    exec scontrol requeue "$SLURM_JOB_ID"
fi
exit $status
