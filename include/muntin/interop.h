/* For programs that make MPI calls of their own. */
#ifndef MUNTIN_INTEROP_H
#define MUNTIN_INTEROP_H

#include <mpi.h>
#include <muntin/context.h>

/* Like mtn_start_program, on a duplicate of comm; `program` may be NULL. MPI must be running, with
 * MPI_THREAD_FUNNELED or more if threads are wanted. Collective over comm. */
MTN_API mtn_context *mtn_start_on(MPI_Comm comm, int argc, char **argv,
                                  const mtn_program_desc *program);

/* The context's own communicator. Duplicate it before sending point-to-point messages. */
MTN_API MPI_Comm mtn_comm(const mtn_context *ctx);

/* The grid's ranks as a Cartesian communicator, x first, which the grid owns. Its ranks may be
 * numbered otherwise than the context's. Collective. */
MTN_API MPI_Comm mtn_grid_comm(mtn_grid *grid);

#endif
