! Makes the mistake that --slip names, in a kernel on a grid.
module kernels
  use muntin
  implicit none
  character(:), allocatable :: slip
contains
  subroutine smooth(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: u(:, :), v(:, :), line(:)
    integer(int64) :: i, j
    call mtn_in(box, merge(1, 0, slip == "number"), u)
    call mtn_out(box, 0, v)
    if (slip == "rank") call mtn_in(box, 0, line)
    if (slip == "fail") call mtn_kernel_fail("the gas is too cold")
    do j = box%first(2), box%first(2) + box%size(2) - 1
      do i = box%first(1), box%first(1) + box%size(1) - 1
        if (slip == "skip" .and. i == 3) cycle
        v(i, j) = u(i - 1, j) + u(i, j + 1)
        if (slip == "diagonal") v(i, j) = u(i - 1, j - 1)
        if (slip == "bounds") v(i, j) = u(i, j + 1000)
        if (slip == "divide") v(i, j) = 1 / (u(i, j) - 1)
      end do
    end do
  end subroutine
end module

program slips
  use kernels
  implicit none
  type(mtn_context) :: ctx
  type(mtn_grid) :: grid
  type(mtn_field) :: u, v
  type(mtn_loop) :: loop
  real(real32), pointer, contiguous :: floats(:, :)
  ctx = mtn_start()
  slip = mtn_option_text(ctx, "slip", "none", "the mistake to make")
  grid = mtn_grid_create(ctx, mtn_grid_desc(size=[16, 16, 0], boundary=MTN_PERIODIC))
  u = mtn_grid_field(grid, "u")
  v = mtn_grid_field(grid, "v")
  call mtn_field_fill(u, 1d0)
  if (slip == "type") call mtn_array(u, mtn_grid_owned(u), floats)
  loop = mtn_grid_loop(grid, smooth)
  call mtn_loop_reads(loop, u)
  call mtn_loop_writes(loop, v)
  call mtn_loop_iterate(loop, 2)
  call mtn_report(ctx, "sum", mtn_field_sum(v))
  call mtn_exit(mtn_finish(ctx))
end program
