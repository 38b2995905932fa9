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

/* The same three with Fortran's handles: the integers of `use mpi`, the MPI_VAL of `use mpi_f08`,
 * and mpi4py's py2f(). */
MTN_API mtn_context *mtn_start_on_fortran(int comm, int argc, char **argv,
                                          const mtn_program_desc *program);
MTN_API int mtn_comm_fortran(const mtn_context *ctx);
MTN_API int mtn_grid_comm_fortran(mtn_grid *grid);

#endif
