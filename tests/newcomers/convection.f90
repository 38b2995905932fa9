! Rayleigh-Bénard convection in a box with stress-free walls, heated from below.
!
! Lengths are in units of the depth, and times in those of thermal diffusion. With the velocity
! (dpsi/dy, -dpsi/dx) and the vorticity w = -laplacian(psi), the Boussinesq equations are
!
!     DT/Dt = laplacian(T)        Dw/Dt / Pr = laplacian(w) + Ra dT/dx
module boussinesq
  use muntin
  implicit none
  real(real64), parameter :: pi = acos(-1d0)
  real(real64) :: rayleigh, prandtl, width, seed
  logical :: creeping ! Pr is infinite, so the temperature alone sets the flow
  type(mtn_field) :: temperature, vorticity, stream, torque
  type(mtn_fft) :: fft
  type(mtn_loop) :: buoyancy
contains
  real(real64) function one_roll(x)
    real(real64), intent(in) :: x(3)
    one_roll = 1 - x(2) + seed * cos(pi * x(1) / width) * sin(pi * x(2))
  end function

  subroutine find_torque(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: t(:, :), f(:, :)
    integer(int64) :: i, j, last(3)
    call mtn_in(box, 0, t)
    call mtn_out(box, 0, f)
    last = box%first + box%size - 1
    associate (t => t, f => f, scale => rayleigh / (2 * box%spacing(1)))
      do concurrent (i = box%first(1):last(1), j = box%first(2):last(2))
        f(i, j) = scale * (t(i+1, j) - t(i-1, j))
      end do
    end associate
  end subroutine

  subroutine find_rates(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: t(:, :), w(:, :), psi(:, :), f(:, :), dt(:, :), dw(:, :)
    integer(int64) :: i, j, last(3)
    call mtn_in(box, 0, t)
    call mtn_in(box, 1, w)
    call mtn_in(box, 2, psi)
    call mtn_in(box, 3, f)
    call mtn_out(box, 0, dt)
    call mtn_out(box, 1, dw)
    last = box%first + box%size - 1
    associate (t => t, w => w, psi => psi, f => f, dt => dt, dw => dw, &
               cx => 1 / box%spacing(1)**2, cy => 1 / box%spacing(2)**2, &
               cxy => 1 / (4 * box%spacing(1) * box%spacing(2)))
      do concurrent (i = box%first(1):last(1), j = box%first(2):last(2))
        associate (u => cxy * (psi(i, j+1) - psi(i, j-1)), v => cxy * (psi(i-1, j) - psi(i+1, j)))
          dt(i, j) = cx * (t(i-1, j) - 2 * t(i, j) + t(i+1, j)) &
                   + cy * (t(i, j-1) - 2 * t(i, j) + t(i, j+1)) &
                   - u * (t(i+1, j) - t(i-1, j)) - v * (t(i, j+1) - t(i, j-1))
          dw(i, j) = prandtl * (cx * (w(i-1, j) - 2 * w(i, j) + w(i+1, j)) &
                              + cy * (w(i, j-1) - 2 * w(i, j) + w(i, j+1)) + f(i, j)) &
                   - u * (w(i+1, j) - w(i-1, j)) - v * (w(i, j+1) - w(i, j-1))
        end associate
      end do
    end associate
  end subroutine

  subroutine find_flow(time)
    real(real64), intent(in) :: time
    associate (unused => time)
    end associate
    call mtn_loop_iterate(buoyancy, 1)
    if (creeping) call mtn_fft_poisson(fft, torque, vorticity)
    call mtn_fft_poisson(fft, vorticity, stream)
  end subroutine

  subroutine find_means(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: t(:, :), psi(:, :), flux(:, :)
    integer(int64) :: i, j, last(3)
    call mtn_in(box, 0, t)
    call mtn_in(box, 1, psi)
    call mtn_terms(box, 0, flux)
    last = box%first + box%size - 1
    do concurrent (i = box%first(1):last(1), j = box%first(2):last(2))
      flux(i, j) = t(i, j) * (psi(i-1, j) - psi(i+1, j)) / (2 * box%spacing(1))
    end do
  end subroutine
end module

program convection
  use boussinesq
  implicit none
  type(mtn_context) :: ctx
  type(mtn_grid) :: grid
  type(mtn_boundary) :: sides(4)
  type(mtn_field) :: warming, spinning
  type(mtn_loop) :: rates, means
  type(mtn_integrator_desc) :: method
  type(mtn_integrator) :: integrator
  type(mtn_run) :: run
  integer(int64) :: n
  integer :: flux
  real(real64) :: end_time, dt, taken, h

  ctx = mtn_start()
  n = mtn_option_int(ctx, "size", 32, "cells per side")
  rayleigh = mtn_option_real(ctx, "rayleigh", 1d4, "Rayleigh number")
  prandtl = mtn_option_real(ctx, "prandtl", 0d0, "Prandtl number; 0 stands for infinity")
  width = mtn_option_real(ctx, "width", 1d0, "of the box, whose depth is 1")
  seed = mtn_option_real(ctx, "seed", 0.1d0, "amplitude of the first disturbance")
  end_time = mtn_option_time(ctx, 0.3d0)
  creeping = prandtl <= 0

  grid = mtn_grid_create(ctx, mtn_grid_desc(size=[n, n, 0_int64], upper=[width, 1d0, 0d0], &
                                            boundary=MTN_ODD))
  sides(1:2) = mtn_boundary(MTN_EVEN)
  sides(3:4) = [mtn_boundary(MTN_ODD, 1d0), mtn_boundary(MTN_ODD, 0d0)]
  temperature = mtn_grid_field_at(grid, "temperature", MTN_CENTERS, sides)
  vorticity = mtn_grid_field(grid, "vorticity")
  stream = mtn_grid_field(grid, "stream function")
  torque = mtn_grid_field(grid, "torque")
  warming = mtn_grid_field(grid, "warming")
  spinning = mtn_grid_field(grid, "spinning")
  call mtn_grid_fill(grid, temperature, one_roll)
  fft = mtn_fft_create(stream)

  buoyancy = mtn_grid_loop(grid, find_torque)
  call mtn_loop_reads(buoyancy, temperature)
  call mtn_loop_writes(buoyancy, torque)
  rates = mtn_grid_loop(grid, find_rates)
  call mtn_loop_reads(rates, temperature)
  call mtn_loop_reads(rates, vorticity)
  call mtn_loop_reads(rates, stream)
  call mtn_loop_reads_pointwise(rates, torque)
  call mtn_loop_writes(rates, warming)
  call mtn_loop_writes(rates, spinning)
  means = mtn_grid_loop(grid, find_means)
  call mtn_loop_reads_pointwise(means, temperature)
  call mtn_loop_reads(means, stream)
  flux = mtn_loop_integrates(means)
  method = mtn_integrator_desc(method=MTN_SSP_RK3, rate=find_flow, loop=rates)
  integrator = mtn_integrator_create(merge(1, 2, creeping), [temperature, vorticity], &
                                     [warming, spinning], method)

  h = min(width, 1d0) / n
  dt = 0.25d0 * h**2 / max(prandtl, 1d0)
  run = mtn_run_open_timed(ctx, end_time)
  call mtn_run_track(run, temperature)
  call mtn_run_track(run, vorticity)
  do while (mtn_run_step(run))
    taken = mtn_run_integrate(run, integrator, dt)
  end do
  call find_flow(end_time)
  call mtn_loop_iterate(means, 1)
  call mtn_report(ctx, "nusselt", 1 + mtn_loop_result(means, flux) / width)
  call mtn_report(ctx, "speed", sqrt(mtn_field_dot(stream, vorticity)) / n)
  if (.not. creeping) then
    call mtn_loop_iterate(rates, 1)
    call mtn_report(ctx, "growth", &
                    mtn_field_dot(vorticity, spinning) / mtn_field_dot(vorticity, vorticity))
  end if
  call mtn_exit(mtn_finish(ctx))
end program
