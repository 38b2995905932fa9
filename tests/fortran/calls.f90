! Uses each way in which the module converts an argument or a result, and reports what came of it.
module kernels
  use muntin
  implicit none
  real(real64), target :: time = 0
  type(mtn_field) :: rate
  integer(int64) :: collected = 0
contains
  subroutine place(x, values)
    real(real64), intent(in) :: x(3)
    real(real64), intent(inout) :: values(*)
    values(:3) = x
  end subroutine

  subroutine low_side(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: u(:)
    call mtn_out(box, 0, u)
    u(box%first(1)) = 7
  end subroutine

  subroutine shift(box)
    type(mtn_box), intent(in) :: box
    real(real64), pointer, contiguous :: u(:), terms(:)
    integer(int64) :: i
    call mtn_in(box, 0, u)
    call mtn_terms(box, 0, terms)
    do i = box%first(1), box%first(1) + box%size(1) - 1
      terms(i) = u(i - 1) + u(i + 1)
    end do
  end subroutine

  subroutine cubic_rate(now)
    real(real64), intent(in) :: now
    call mtn_field_fill(rate, 3 * now * time)
  end subroutine

  subroutine count_pair(pair, terms)
    type(mtn_pair), intent(in) :: pair
    real(real64), intent(inout) :: terms(*)
    terms(1) = pair%distance_squared
  end subroutine

  subroutine count_pairs(lanes)
    type(mtn_pair_lanes), intent(in) :: lanes
    call mtn_sum_pairs(lanes, count_pair)
  end subroutine

  subroutine square(task)
    type(mtn_task), intent(inout) :: task
    integer(int64), pointer :: result
    call c_f_pointer(mtn_task_result(task, 8), result)
    result = task%number**2
  end subroutine

  subroutine collect(task, result, bytes)
    integer(int64), intent(in) :: task, bytes
    type(c_ptr), intent(in) :: result
    integer(int64), pointer :: value
    call c_f_pointer(result, value)
    collected = collected + task * value * bytes
  end subroutine

  subroutine outflow(cells)
    type(mtn_cells), intent(in) :: cells
    type(mtn_face), pointer :: faces(:)
    integer(int64), pointer :: start(:)
    real(real64), pointer, contiguous :: terms(:)
    integer(int64) :: cell
    call mtn_terms(cells, 0, terms)
    start => mtn_cells_start(cells)
    faces => mtn_cells_faces(cells)
    do cell = cells%first, cells%end - 1
      associate (own => faces(start(cell):start(cell + 1) - 1))
        terms(cell) = sum(own%area, own%neighbor < 0)
      end associate
    end do
  end subroutine
end module

program calls
  use kernels
  implicit none
  type(mtn_context) :: ctx
  type(mtn_solver_desc) :: solver
  character(20) :: padded = "padded"

  ctx = mtn_start_program(mtn_program_desc(purpose="Tries the module."))
  call mtn_report_text(ctx, padded, mtn_option_text(ctx, "text", help="any")//"|")
  call mtn_report_int(ctx, "flag", merge(1, 0, mtn_option_flag(ctx, "flag", "any")))
  call mtn_option_solver(ctx, "pressure", solver)
  call mtn_report(ctx, "tolerance", solver%tolerance)
  call mtn_report_text(ctx, "version", mtn_version()//" "//MTN_VERSION_TEXT)
  if (mtn_options_close(ctx)) then
    call on_a_cube
    call on_a_line
    call on_particles
    call on_a_mesh
    call mtn_farm_run(mtn_farm_create(ctx, mtn_farm_desc(tasks=5, kernel=square, collect=collect)))
    call mtn_report_int(ctx, "collected", collected)
  end if
  call mtn_exit(mtn_finish(ctx))
contains
  subroutine on_a_cube
    type(mtn_grid) :: grid
    type(mtn_field) :: x
    type(mtn_box), pointer :: box
    real(real64), pointer, contiguous :: values(:, :, :, :)
    integer(int64) :: last(3)
    grid = mtn_grid_create(ctx, mtn_grid_desc(size=[5, 6, 7]))
    x = mtn_grid_field_create(grid, mtn_grid_field_desc(name="x", components=3))
    call mtn_grid_fill_components(grid, x, place)
    box => mtn_grid_owned(x)
    call mtn_array(x, box, values)
    last = box%first + box%size - 1
    call mtn_report(ctx, "off_centre", sum(abs(values(:, last(1), last(2), last(3)) - last - 0.5d0)))
  end subroutine

  subroutine on_a_line
    type(mtn_grid) :: grid
    type(mtn_field) :: u
    type(mtn_loop) :: loop
    type(mtn_boundary) :: sides(2)
    type(mtn_integrator_desc) :: method
    sides = [mtn_boundary(MTN_CALLBACK, kernel=low_side), mtn_boundary(MTN_FIXED, 30d0)]
    grid = mtn_grid_create(ctx, mtn_grid_desc(size=[8, 0, 0]))
    u = mtn_grid_field_at(grid, "u", MTN_CENTERS, sides)
    loop = mtn_grid_loop(grid, shift)
    loop = mtn_loop_uses(loop, 1, [mtn_declaration(MTN_READ_ACCESS, 1, [u])])
    call mtn_report(ctx, "ghosts", mtn_loop_evaluate(loop, MTN_SUM))
    rate = mtn_grid_field(grid, "rate")
    method = mtn_integrator_desc(method=MTN_RK4, rate=cubic_rate, time=time)
    call mtn_integrator_advance(mtn_integrator_create(1, [u], [rate], method), 0d0, 2d0, 0.5d0)
    call mtn_report(ctx, "cube", mtn_field_max(u))
  end subroutine

  subroutine on_particles
    type(mtn_particles) :: ring
    type(mtn_layout) :: layout
    type(mtn_loop) :: loop
    real(real64), pointer, contiguous :: x(:, :)
    integer(int64) :: slot
    ring = mtn_particles_create(ctx, mtn_particles_desc(count=10, upper=10, cutoff=2.5d0))
    layout = mtn_particles_layout(ring)
    call mtn_array(mtn_particles_positions(ring), x)
    do slot = 0, mtn_layout_owned(layout) - 1
      x(:, slot) = [real(mtn_layout_id(layout, slot), real64), 1d0, 1d0]
    end do
    loop = mtn_particles_sum_loop(ring, count_pairs)
    call mtn_report(ctx, "squares", mtn_loop_evaluate(loop, MTN_SUM))
  end subroutine

  subroutine on_a_mesh
    type(mtn_mesh_desc) :: desc
    type(mtn_mesh) :: mesh
    type(mtn_group) :: group
    if (mtn_rank(ctx) == 0) then
      desc%node_count = 3
      desc%node_tags = [1, 2, 3]
      desc%coordinates = [0, 0, 0, 3, 0, 0, 0, 4, 0]
      desc%block_count = 1
      allocate (desc%blocks(1))
      desc%blocks(1) = mtn_element_block(MTN_TRI3, 1, [1], [1, 2, 3], 1, [0])
    end if
    desc%group_count = 1
    allocate (desc%groups(1))
    desc%groups(1) = mtn_group("sail", 2, 1)
    mesh = mtn_mesh_create(ctx, desc)
    group = mtn_mesh_group(mesh, 0)
    if (mtn_ok(ctx)) call mtn_report(ctx, group%name, mtn_mesh_measure(mesh, group%name))
    call mtn_mesh_add_faces(mesh, 1)
    call mtn_report(ctx, "perimeter", mtn_loop_evaluate(mtn_mesh_cell_loop(mesh, outflow), MTN_SUM))
  end subroutine
end program
