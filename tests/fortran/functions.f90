! A kernel that the compiler would hand to glibc's vector functions, whose bits are not libm's.
module kernels
  use muntin
  implicit none
contains
  subroutine wave(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: u(:)
    integer :: i
    call mtn_out(box, 0, u)
    associate (u => u)
      do i = int(box%first(1)), int(box%first(1) + box%size(1) - 1)
        u(i) = exp(i * 0.37d0) + log(i + 1.5d0)
      end do
    end associate
  end subroutine
end module

program functions
  use, intrinsic :: ieee_arithmetic, only: ieee_is_finite
  use kernels
  implicit none
  type(mtn_context) :: ctx
  type(mtn_grid) :: grid
  type(mtn_field) :: u
  type(mtn_loop) :: loop
  ctx = mtn_start()
  grid = mtn_grid_create(ctx, mtn_grid_desc(size=[203, 0, 0]))
  u = mtn_grid_field(grid, "u")
  loop = mtn_grid_loop(grid, wave)
  call mtn_loop_writes(loop, u)
  call mtn_loop_iterate(loop, 1)
  if (ieee_is_finite(mtn_field_sum(u))) call mtn_field_write_result(1, [u])
  call mtn_exit(mtn_finish(ctx))
end program
