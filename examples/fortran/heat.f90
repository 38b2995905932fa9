! Heat spreads from a hot disc on a periodic square.
module physics
  use muntin
  implicit none
  real(real64) :: r
contains
  subroutine diffuse(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: u(:, :), next(:, :)
    integer(int64) :: i, j, last(3)
    call mtn_in(box, 0, u)
    call mtn_out(box, 0, next)
    last = box%first + box%size - 1
    associate (u => u, next => next) ! gfortran vectorises these, and not the pointers
      do concurrent (i = box%first(1):last(1), j = box%first(2):last(2))
        next(i, j) = u(i, j) + r * (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1) - 4 * u(i, j))
      end do
    end associate
  end subroutine
  real(real64) function hot_disc(x)
    real(real64), intent(in) :: x(3)
    hot_disc = merge(1, 0, x(1)**2 + x(2)**2 < 0.1d0)
  end function
end module

program heat
  use physics
  implicit none
  type(mtn_context) :: ctx
  type(mtn_grid) :: grid
  type(mtn_field) :: u
  type(mtn_run) :: run
  type(mtn_loop) :: step
  integer(int64) :: n(3) = [1024, 1024, 0], steps
  ctx = mtn_start()
  call mtn_option_sizes(ctx, "size", 2, n, "cells per side")
  steps = mtn_option_steps(ctx, 1000) ! also declares --restart, --every, ...
  r = mtn_option_real(ctx, "r", 0.2d0, "diffusion number; stable up to 0.25")
  grid = mtn_grid_create(ctx, mtn_grid_desc(size=n, lower=[-0.5d0, -0.5d0, 0d0], &
                                            upper=[0.5d0, 0.5d0, 0d0], boundary=MTN_PERIODIC))
  u = mtn_grid_field(grid, "temperature")
  call mtn_grid_fill(grid, u, hot_disc)
  run = mtn_run_open(ctx, steps) ! restart, checkpoints, snapshots, progress
  call mtn_run_equal_steps(run, r / real(n(1) * n(2), real64)) ! the time, for a diffusivity of 1
  call mtn_run_track(run, u)
  step = mtn_grid_loop(grid, diffuse)
  call mtn_loop_updates(step, u) ! reads the old u with its halo, writes the new
  do
    steps = mtn_run_next(run)
    if (steps == 0) exit
    call mtn_loop_iterate(step, steps)
  end do
  call mtn_report(ctx, "heat", mtn_field_sum(u))
  call mtn_exit(mtn_finish(ctx))
end program
