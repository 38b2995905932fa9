! Molecular dynamics: a Lennard-Jones crystal melts in a periodic box. Units are reduced.
module physics
  use muntin
  implicit none
  real(real64), parameter :: cutoff = 2.5d0, lattice = (4 / 0.8442d0)**(1 / 3d0)
  type(mtn_layout) :: layout
  integer(int64) :: cells ! along each side
  real(real64) :: temperature
contains
  ! Each atom's force, and its half of the energy of its pairs.
  subroutine attract(pairs)
    type(mtn_pairs), intent(in) :: pairs
    real(real64), parameter :: edge = 1 / cutoff**6, shift = 4 * edge * (edge - 1)
    real(real64), pointer, contiguous :: force(:, :), potential(:), x(:), y(:), z(:), squared(:)
    integer(int64), pointer, contiguous :: start(:)
    real(real64) :: s2, s6, pull(3), energy
    integer(int64) :: i, pair
    call mtn_out(pairs, 0, force, components=3)
    call mtn_out(pairs, 1, potential)
    start => mtn_pairs_start(pairs)
    x => mtn_pairs_offset(pairs, 1)
    y => mtn_pairs_offset(pairs, 2)
    z => mtn_pairs_offset(pairs, 3)
    squared => mtn_pairs_distance_squared(pairs)
    do i = pairs%first, pairs%end - 1
      pull = 0
      energy = 0
      do pair = start(i), start(i + 1) - 1
        s2 = 1 / squared(pair)
        s6 = s2 * s2 * s2
        pull = pull + 24 * s2 * s6 * (1 - 2 * s6) * [x(pair), y(pair), z(pair)]
        energy = energy + (4 * s6 * (s6 - 1) - shift) / 2
      end do
      force(:, i) = pull
      potential(i) = energy
    end do
  end subroutine

  ! A face-centred cubic lattice. All follows from the ids, and so is the same on any ranks.
  subroutine crystallise(range)
    type(mtn_range), intent(in) :: range
    real(real64), pointer, contiguous :: x(:, :), v(:, :)
    integer(int64) :: i, id, site, cell(3)
    call mtn_out(range, 0, x, components=3)
    call mtn_out(range, 1, v, components=3)
    do i = range%first, range%end - 1
      id = mtn_layout_id(layout, i)
      site = mod(id, 4_int64)
      cell = mod(id / 4 / [1_int64, cells, cells**2], cells)
      x(:, i) = lattice * (real(cell, real64) + merge(0.5d0, 0d0, site < 3 .and. site /= [0, 1, 2]))
      call mtn_random_normal(1, id, 0, 3, v(:, i))
      v(:, i) = v(:, i) * sqrt(temperature)
    end do
  end subroutine

  real(real64) function energy_per_atom(velocity, potential)
    type(mtn_field), intent(in) :: velocity, potential
    energy_per_atom = mtn_field_dot(velocity, velocity) / 2
    energy_per_atom = (energy_per_atom + mtn_field_sum(potential)) &
                      / real(mtn_layout_total(layout), real64)
  end function
end module

program lennard_jones
  use physics
  implicit none
  type(mtn_context) :: ctx
  type(mtn_particles_desc) :: box
  type(mtn_particles) :: atoms
  type(mtn_field) :: position, velocity, force, potential
  type(mtn_loop) :: start, forces
  type(mtn_run) :: run
  integer(int64) :: steps
  real(real64) :: room, dt, side

  ctx = mtn_start()
  cells = mtn_option_int(ctx, "cells", 10, "lattice cells per side, of four atoms each")
  steps = mtn_option_steps(ctx, 1000)
  temperature = mtn_option_real(ctx, "temperature", 1.44d0, "at the start")
  room = mtn_option_real(ctx, "room", 1d0, "length of the box in x, over the crystal's")
  dt = mtn_option_real(ctx, "dt", 0.005d0, "time step")
  if (cells < 1 .or. cells > 100000) call mtn_option_refuse(ctx, "cells", "give 1 to 100000")
  if (temperature < 0) call mtn_option_refuse(ctx, "temperature", "give at least 0")
  if (room < 1) call mtn_option_refuse(ctx, "room", "give at least 1")

  side = lattice * real(cells, real64)
  box = mtn_particles_desc(cutoff=cutoff, upper=[room * side, side, side])
  if (mtn_ok(ctx)) box%count = 4 * cells**3
  atoms = mtn_particles_create(ctx, box)
  layout = mtn_particles_layout(atoms)
  position = mtn_particles_positions(atoms)
  velocity = mtn_field_create(layout, "Velocities", MTN_DOUBLE, 3)
  force = mtn_field_create(layout, "Force", MTN_DOUBLE, 3)
  potential = mtn_field_create(layout, "Potential", MTN_DOUBLE, 1)

  start = mtn_layout_loop(layout, crystallise)
  call mtn_loop_writes(start, position)
  call mtn_loop_writes(start, velocity)
  call mtn_loop_iterate(start, 1)

  forces = mtn_particles_pair_loop(atoms, attract)
  call mtn_loop_writes(forces, force)
  call mtn_loop_writes(forces, potential)
  call mtn_loop_iterate(forces, 1)
  call mtn_report(ctx, "energy_start", energy_per_atom(velocity, potential))

  run = mtn_run_open(ctx, steps)
  call mtn_run_equal_steps(run, dt)
  call mtn_run_track_fields(run, 3, [position, velocity, potential])
  call mtn_run_keep(run, force)
  do while (mtn_run_step(run)) ! velocity Verlet
    call mtn_field_axpby(velocity, dt / 2, force, 1d0)
    call mtn_field_axpby(position, dt, velocity, 1d0)
    call mtn_loop_iterate(forces, 1)
    call mtn_field_axpby(velocity, dt / 2, force, 1d0)
  end do

  call mtn_report(ctx, "energy_end", energy_per_atom(velocity, potential))
  call mtn_report(ctx, "imbalance", mtn_particles_imbalance(atoms))
  call mtn_report_int(ctx, "rebalances", mtn_particles_rebalances(atoms))
  call mtn_exit(mtn_finish(ctx))
end program
