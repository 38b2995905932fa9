! Starts MPI itself, and sums over Muntin's communicator through each of MPI's two modules.
integer function sum_of_ranks(ctx)
  use mpi
  use muntin
  implicit none
  type(mtn_context), intent(in) :: ctx
  integer :: error
  call MPI_Allreduce(mtn_rank(ctx), sum_of_ranks, 1, MPI_INTEGER, MPI_SUM, mtn_comm(ctx), error)
end function

program beside_mpi
  use mpi_f08
  use muntin
  implicit none
  integer, external :: sum_of_ranks
  type(mtn_context) :: ctx
  integer :: provided, ranks, status
  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
  ctx = mtn_start_on(MPI_COMM_WORLD%MPI_VAL)
  call MPI_Comm_size(MPI_Comm(mtn_comm(ctx)), ranks)
  call mtn_report_int(ctx, "size", ranks)
  call mtn_report_int(ctx, "sum", sum_of_ranks(ctx))
  status = mtn_finish(ctx)
  call MPI_Finalize()
  call mtn_exit(status)
end program
