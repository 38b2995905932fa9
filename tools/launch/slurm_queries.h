/* What Slurm says about an allocation and about the site. */
#ifndef TOOL_LAUNCH_SLURM_QUERIES_H
#define TOOL_LAUNCH_SLURM_QUERIES_H

#include "launch.h"

/* Fills in the job's nodes and cores, if this process is in an allocation. */
void slurm_read_allocation(tool_job *job);

/* Takes the cores of a node from the smallest node of the script's partition. False if sinfo does
 * not tell. */
bool slurm_read_partition(tool_job *job);

#endif
