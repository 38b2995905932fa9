! Sedov's blast in the corner of a walled square: Euler's equations on an adaptive grid, of second
! order in space and time. A cell holds density, momentum along x and y, and energy.
module physics
  use muntin
  implicit none
  real(real64), parameter :: gamma = 1.4d0, courant = 0.4d0, charge = 0.25d0, ambient = 1d-5
  type :: gas
    real(real64) :: rho, u, v, p
  end type
contains
  pure type(gas) function gas_in(q)
    real(real64), intent(in) :: q(4)
    real(real64) :: u, v
    u = q(2) * (1 / q(1))
    v = q(3) * (1 / q(1))
    gas_in = gas(q(1), u, v, max((gamma - 1) * (q(4) - (q(2) * u + q(3) * v) / 2), 0d0))
  end function

  ! The value on b's face towards c, by the lesser of its two slopes.
  pure real(real64) function edge(a, b, c)
    real(real64), intent(in) :: a, b, c
    edge = b + (max(min(b - a, c - b), 0d0) - max(min(a - b, b - c), 0d0)) / 2
  end function

  pure type(gas) function face(a, b, c)
    type(gas), intent(in) :: a, b, c
    face = gas(edge(a%rho, b%rho, c%rho), edge(a%u, b%u, c%u), edge(a%v, b%v, c%v), &
               edge(a%p, b%p, c%p))
  end function

  ! Rusanov's flux through the low face of each cell, between the gases l and r on its two sides.
  subroutine find_fluxes(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: q(:, :, :), flux(:, :, :)
    type(gas) :: below, above, l, r
    real(real64) :: wl, wr, s, ml, mr, heat
    integer(int64) :: i, j, last(3)
    integer :: x, y
    call mtn_in(box, 0, q, components=4)
    call mtn_out(box, 0, flux, components=4)
    y = box%axis
    x = 1 - y
    last = box%first + box%size - 1
    associate (q => q, flux => flux)
      do concurrent (i = box%first(1):last(1), j = box%first(2):last(2))
        below = gas_in(q(:, i - x, j - y))
        above = gas_in(q(:, i, j))
        l = face(gas_in(q(:, i - 2 * x, j - 2 * y)), below, above)
        r = face(gas_in(q(:, i + x, j + y)), above, below)
        wl = x * l%u + y * l%v ! speeds across the face
        wr = x * r%u + y * r%v
        s = max(abs(wl), abs(wr)) + sqrt(gamma * max(l%p / l%rho, r%p / r%rho))
        ml = l%rho * (wl + s) / 2
        mr = r%rho * (wr - s) / 2
        heat = (l%p * (gamma * wl + s) + r%p * (gamma * wr - s)) * (0.5d0 / (gamma - 1))
        flux(1, i, j) = ml + mr
        flux(2, i, j) = ml * l%u + mr * r%u + x * (l%p + r%p) / 2
        flux(3, i, j) = ml * l%v + mr * r%v + y * (l%p + r%p) / 2
        flux(4, i, j) = heat + (ml * (l%u**2 + l%v**2) + mr * (r%u**2 + r%v**2)) / 2
      end do
    end associate
  end subroutine

  ! How many cells a wave crosses in unit time, and how far out the gas is compressed twofold.
  subroutine survey(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: q(:, :, :), rate(:, :), reach(:, :)
    type(gas) :: g
    real(real64) :: h
    integer(int64) :: i, j, last(3)
    call mtn_in(box, 0, q, components=4)
    call mtn_terms(box, 0, rate)
    call mtn_terms(box, 1, reach)
    h = box%spacing(1)
    last = box%first + box%size - 1
    associate (q => q, rate => rate, reach => reach)
      do concurrent (i = box%first(1):last(1), j = box%first(2):last(2))
        g = gas_in(q(:, i, j))
        rate(i, j) = (max(abs(g%u), abs(g%v)) + sqrt(gamma * g%p / g%rho)) / h
        reach(i, j) = merge(((int(i) + 0.5d0) * h)**2 + ((int(j) + 0.5d0) * h)**2, 0d0, g%rho > 2)
      end do
    end associate
  end subroutine

  ! The energy starts in the corner's cell, however small that is.
  subroutine ignite(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: q(:, :, :)
    integer(int64) :: i, j, last(3)
    call mtn_out(box, 0, q, components=4)
    last = box%first + box%size - 1
    associate (q => q)
      do concurrent (i = box%first(1):last(1), j = box%first(2):last(2))
        q(:, i, j) = [1d0, 0d0, 0d0, merge(charge / product(box%spacing(:2)), ambient, i + j == 0)]
      end do
    end associate
  end subroutine
end module

program blast
  use physics
  implicit none
  type(mtn_context) :: ctx
  type(mtn_adaptive_desc) :: tree
  type(mtn_adaptive) :: grid
  type(mtn_boundary) :: sides(16) ! four for each component
  type(mtn_field) :: q, dq
  type(mtn_loop) :: start, tags, waves, euler
  type(mtn_integrator) :: heun
  type(mtn_run) :: run
  integer(int64) :: n
  integer :: fastest, farthest
  real(real64) :: last, mass, energy, dt
  logical :: changed

  ctx = mtn_start()
  n = mtn_option_int(ctx, "size", 64, "cells a side on the coarsest level")
  tree%margin = 4 ! waves cross 3.2 cells in 8 steps
  tree%levels = int(mtn_option_int(ctx, "levels", 4, "of refinement; 1 is uniform"))
  call mtn_option_balancer(ctx, tree)
  last = mtn_option_time(ctx, 0.05d0)
  grid = mtn_adaptive_create(ctx, mtn_grid_desc(size=[n, n, 0_int64], upper=[1, 1, 0], halo=2, &
                                                boundary=MTN_EVEN), tree)
  sides([5, 6, 11, 12]) = mtn_boundary(MTN_ODD) ! momenta turn round at their walls
  q = mtn_adaptive_field_create(grid, mtn_grid_field_desc("gas", components=4, &
                                                          component_sides=sides))
  dq = mtn_field_create(mtn_field_layout(q), "rate", MTN_DOUBLE, 4)
  call mtn_field_name_components(q, "density,momentum_x,momentum_y,energy")

  start = mtn_adaptive_loop(grid, ignite)
  call mtn_loop_writes(start, q)
  tags = mtn_adaptive_gradient_tags(grid, q, 3, 0d0, 0.2d0) ! the energy, by a fifth
  do
    call mtn_loop_iterate(start, 1)
    if (.not. mtn_adaptive_refine(grid, tags)) exit
  end do
  mass = mtn_adaptive_integral(grid, q, 0)
  energy = mtn_adaptive_integral(grid, q, 3)

  waves = mtn_adaptive_loop(grid, survey)
  call mtn_loop_reads_pointwise(waves, q)
  fastest = mtn_loop_reduces(waves, MTN_MAX)
  farthest = mtn_loop_reduces(waves, MTN_MAX)
  euler = mtn_adaptive_flux_loop(grid, find_fluxes)
  call mtn_loop_reads(euler, q)
  call mtn_loop_writes(euler, dq)
  heun = mtn_loop_integrator(euler, mtn_integrator_desc(method=MTN_SSP_RK2))
  run = mtn_run_open_timed(ctx, last)
  call mtn_run_track(run, q)
  do while (mtn_run_step(run))
    if (mod(mtn_run_current_step(run), 8_int64) == 0) changed = mtn_adaptive_regrid(grid, tags)
    call mtn_loop_iterate(waves, 1)
    dt = mtn_run_integrate(run, heun, courant / mtn_loop_result(waves, fastest))
  end do

  call mtn_loop_iterate(waves, 1)
  call mtn_adaptive_report(grid)
  call mtn_report(ctx, "shock_radius", sqrt(mtn_loop_result(waves, farthest)))
  call mtn_report(ctx, "mass_change", mtn_adaptive_integral(grid, q, 0) / mass - 1)
  call mtn_report(ctx, "energy_change", mtn_adaptive_integral(grid, q, 3) / energy - 1)
  call mtn_exit(mtn_finish(ctx))
end program
