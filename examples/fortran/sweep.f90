! A Monte Carlo sweep: the price of a call option at many volatilities, one task for each.
module study
  use muntin
  implicit none
  integer(int64) :: points, paths, seed
  type(mtn_field) :: volatility, price
contains
  ! The share costs 1 now, as does the right to buy it in a year, and money earns no interest.
  subroutine price_option(task)
    type(mtn_task), intent(inout) :: task
    integer(int64), parameter :: draws = 256
    real(real64), pointer :: terms(:)
    real(real64) :: sigma, gain, shock(draws)
    integer(int64) :: first, count, k
    sigma = (real(task%number, real64) + 0.5d0) / real(points, real64)
    gain = 0
    do first = 0, paths - 1, draws
      count = min(paths - first, draws)
      call mtn_random_normal(seed, task%number, first, count, shock)
      do k = 1, count
        gain = gain + max(exp(sigma * shock(k) - sigma * sigma / 2) - 1, 0d0)
      end do
    end do
    gain = gain / real(paths, real64)
    call mtn_task_set(task, volatility, sigma)
    call mtn_task_set(task, price, gain)
    terms => mtn_task_terms(task)
    terms(0) = (gain - erf(sigma / sqrt(8d0)))**2 ! against Black and Scholes
  end subroutine
end module

program sweep
  use study
  implicit none
  type(mtn_context) :: ctx
  type(mtn_farm) :: farm
  type(mtn_run) :: run

  ctx = mtn_start_program(mtn_program_desc(output_suffix=".h5"))
  points = mtn_option_int(ctx, "points", 1000, "volatilities between 0 and 1")
  paths = mtn_option_int(ctx, "paths", 20000, "samples at each volatility")
  seed = mtn_option_int(ctx, "seed", 1, "of the random numbers")
  if (points < 1) call mtn_option_refuse(ctx, "points", "must be at least 1")
  if (paths < 1) call mtn_option_refuse(ctx, "paths", "must be at least 1")
  call mtn_option_run_controls(ctx) ! --checkpoint, --restart, --wall-time, ...

  ! This declares --schedule, --chunk, ...
  farm = mtn_farm_create(ctx, mtn_farm_desc(tasks=points, kernel=price_option, sums=1))
  volatility = mtn_farm_field(farm, "volatility", MTN_DOUBLE, 1)
  price = mtn_farm_field(farm, "price", MTN_DOUBLE, 1)

  run = mtn_run_open(ctx, points)
  call mtn_run_track_fields(run, 2, [volatility, price])
  call mtn_run_farm(run, farm)

  call mtn_report(ctx, "rms_error", sqrt(mtn_farm_sum(farm, 0) / real(points, real64)))
  call mtn_exit(mtn_finish(ctx))
end program
