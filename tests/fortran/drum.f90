! A square drum swings through half a period of its lowest mode, by leapfrog steps.
module physics
  use muntin
  implicit none
  real(real64), parameter :: pi = acos(-1d0), r = 0.125d0 ! (speed * dt / h)**2
contains
  subroutine leap(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: u(:, :), old(:, :), next(:, :)
    integer(int64) :: i, j, last(3)
    call mtn_in(box, 0, u)
    call mtn_in(box, 1, old)
    call mtn_out(box, 0, next)
    last = box%first + box%size - 1
    associate (u => u, old => old, next => next) ! needed for speed
      do concurrent (i = box%first(1):last(1), j = box%first(2):last(2))
        next(i, j) = 2 * u(i, j) - old(i, j) &
                     + r * (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1) - 4 * u(i, j))
      end do
    end associate
  end subroutine

  real(real64) function lowest_mode(x)
    real(real64), intent(in) :: x(3)
    lowest_mode = sin(pi * x(1)) * sin(pi * x(2))
  end function
end module

program drum
  use physics
  implicit none
  type(mtn_context) :: ctx
  type(mtn_grid) :: grid
  type(mtn_field) :: u, old
  type(mtn_loop) :: step
  type(mtn_run) :: run
  integer(int64) :: n, steps

  ctx = mtn_start()
  n = mtn_option_int(ctx, "size", 65, "cells per side")
  steps = mtn_option_steps(ctx, 2 * n)
  grid = mtn_grid_create(ctx, mtn_grid_desc(size=[n, n, 0_int64], upper=[1, 1, 0], &
                                            boundary=MTN_ODD))
  u = mtn_grid_field(grid, "height")
  old = mtn_grid_field(grid, "old height")
  call mtn_grid_fill(grid, u, lowest_mode)
  call mtn_field_axpby(old, cos(pi / (2 * n)), u, 0d0) ! it starts at rest

  step = mtn_grid_loop(grid, leap)
  call mtn_loop_rotates(step, u, old) ! gives the kernel two `in` and one `out`
  run = mtn_run_open(ctx, steps)
  call mtn_run_track(run, u)
  call mtn_run_keep(run, old)
  do while (mtn_run_step(run))
    call mtn_loop_iterate(step, 1)
  end do
  call mtn_report(ctx, "lowest", mtn_field_min(u))
  call mtn_exit(mtn_finish(ctx))
end program
