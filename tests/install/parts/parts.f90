! parts.c in Fortran.
module shapes
  use muntin
  implicit none
contains
  real(real64) function wave(x)
    real(real64), intent(in) :: x(3)
    wave = 9 * sin(3 * x(1))
  end function
  real(real64) function ramp(x)
    real(real64), intent(in) :: x(3)
    ramp = x(1)
  end function
end module

program parts
  use shapes
  implicit none
  real(real64), parameter :: side = 2 * acos(-1d0)
  type(mtn_context) :: ctx
  type(mtn_grid) :: grid
  type(mtn_adaptive) :: tree
  type(mtn_field) :: f, u, v
  ctx = mtn_start()
  grid = mtn_grid_create(ctx, mtn_grid_desc(size=[18, 8, 0], upper=[side, side, 0d0], &
                                            boundary=MTN_PERIODIC))
  f = mtn_grid_field(grid, "f")
  u = mtn_grid_field(grid, "u")
  call mtn_grid_fill(grid, f, wave)
  call mtn_fft_poisson(mtn_fft_create(u), f, u, mtn_poisson_desc(spectral=.true.))
  call mtn_report(ctx, "peak", mtn_field_norm(u, MTN_NORM_MAX))

  tree = mtn_adaptive_create(ctx, mtn_grid_desc(size=[32, 32, 0], upper=[1, 1, 0], &
                                                boundary=MTN_PERIODIC), mtn_adaptive_desc(levels=2))
  v = mtn_adaptive_field(tree, "v")
  call mtn_adaptive_fill(tree, v, ramp)
  if (mtn_adaptive_refine(tree, mtn_adaptive_gradient_tags(tree, v, 0, 0.1d0, 0d0))) &
    call mtn_report(ctx, "integral", mtn_adaptive_integral(tree, v, 0))
  call mtn_report_text(ctx, "library", mtn_version())
  call mtn_exit(mtn_finish(ctx))
end program
