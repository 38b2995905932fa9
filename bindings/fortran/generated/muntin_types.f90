! Muntin's constants, handles, structs, kernels and descriptors.
! Written by scripts/bindings from the public headers; do not edit.
module muntin_types
  use, intrinsic :: iso_c_binding
  implicit none
  character(*), parameter :: MTN_VERSION_TEXT = "2.0.0"
  integer(c_int), parameter :: MTN_DOUBLE = 0
  integer(c_int), parameter :: MTN_FLOAT = 1
  integer(c_int), parameter :: MTN_INT32 = 2
  integer(c_int), parameter :: MTN_INT64 = 3
  integer(c_int), parameter :: MTN_BYTE = 4
  integer(c_int), parameter :: MTN_SUM = 0
  integer(c_int), parameter :: MTN_MIN = 1
  integer(c_int), parameter :: MTN_MAX = 2
  integer(c_int), parameter :: MTN_DEFAULT_BOUNDARY = 0
  integer(c_int), parameter :: MTN_FIXED = 1
  integer(c_int), parameter :: MTN_PERIODIC = 2
  integer(c_int), parameter :: MTN_EVEN = 3
  integer(c_int), parameter :: MTN_ODD = 4
  integer(c_int), parameter :: MTN_CALLBACK = 5
  integer(c_int), parameter :: MTN_SLIP = 6
  integer(c_int), parameter :: MTN_CENTERS = 0
  integer(c_int), parameter :: MTN_X_FACES = 1
  integer(c_int), parameter :: MTN_Y_FACES = 2
  integer(c_int), parameter :: MTN_Z_FACES = 4
  integer(c_int), parameter :: MTN_CORNERS = 7
  integer(c_int), parameter :: MTN_MULTIGRID = 0
  integer(c_int), parameter :: MTN_JACOBI = 1
  integer(c_int), parameter :: MTN_DIRECT = 2
  integer(c_int), parameter :: MTN_MULTIGRID_ONLY = 3
  integer(c_int), parameter :: MTN_SOLVE_UNFINISHED = 0
  integer(c_int), parameter :: MTN_SOLVE_CONVERGED = 1
  integer(c_int), parameter :: MTN_SOLVE_AT_ROUNDING = 2
  integer(c_int), parameter :: MTN_SOLVE_STALLED = 3
  integer(c_int), parameter :: MTN_SOLVE_ILL_CONDITIONED = 4
  integer(c_int), parameter :: MTN_SOLVE_OUT_OF_ITERATIONS = 5
  integer(c_int), parameter :: MTN_SOLVE_BAD_DIAGONAL = 6
  integer(c_int), parameter :: MTN_SOLVE_NEGATIVE = 7
  integer(c_int), parameter :: MTN_SOLVE_NO_NULL_SPACE = 8
  integer(c_int), parameter :: MTN_SOLVE_INCOMPATIBLE = 9
  integer(c_int), parameter :: MTN_SOLVE_NOT_DEFINITE = 10
  integer(c_int), parameter :: MTN_SOLVE_NOT_SYMMETRIC = 11
  integer(c_int), parameter :: MTN_SOLVE_BAD_PRECONDITIONER = 12
  integer(c_int), parameter :: MTN_SOLVE_STAGNANT = 13
  integer(c_int), parameter :: MTN_SOLVE_OUT_OF_MEMORY = 14
  integer(c_int), parameter :: MTN_SOLVE_NOT_FINITE = 15
  integer(c_int), parameter :: MTN_READ_ACCESS = 0
  integer(c_int), parameter :: MTN_POINTWISE_READ_ACCESS = 1
  integer(c_int), parameter :: MTN_WRITE_ACCESS = 2
  integer(c_int), parameter :: MTN_UPDATE_ACCESS = 3
  integer(c_int), parameter :: MTN_POINTWISE_UPDATE_ACCESS = 4
  integer(c_int), parameter :: MTN_ROTATE_ACCESS = 5
  integer(c_int), parameter :: MTN_NORM_1 = 0
  integer(c_int), parameter :: MTN_NORM_2 = 1
  integer(c_int), parameter :: MTN_NORM_MAX = 2
  integer(c_int), parameter :: MTN_POINT1 = 0
  integer(c_int), parameter :: MTN_LINE2 = 1
  integer(c_int), parameter :: MTN_LINE3 = 2
  integer(c_int), parameter :: MTN_TRI3 = 3
  integer(c_int), parameter :: MTN_TRI6 = 4
  integer(c_int), parameter :: MTN_QUAD4 = 5
  integer(c_int), parameter :: MTN_QUAD8 = 6
  integer(c_int), parameter :: MTN_QUAD9 = 7
  integer(c_int), parameter :: MTN_TET4 = 8
  integer(c_int), parameter :: MTN_TET10 = 9
  integer(c_int), parameter :: MTN_HEX8 = 10
  integer(c_int), parameter :: MTN_HEX20 = 11
  integer(c_int), parameter :: MTN_HEX27 = 12
  integer(c_int), parameter :: MTN_PRISM6 = 13
  integer(c_int), parameter :: MTN_PRISM15 = 14
  integer(c_int), parameter :: MTN_PRISM18 = 15
  integer(c_int), parameter :: MTN_PYRAMID5 = 16
  integer(c_int), parameter :: MTN_PYRAMID13 = 17
  integer(c_int), parameter :: MTN_PYRAMID14 = 18
  integer(c_int), parameter :: MTN_DONE = 0
  integer(c_int), parameter :: MTN_FAILED = 1
  integer(c_int), parameter :: MTN_BAD_INPUT = 2
  integer(c_int), parameter :: MTN_STOPPED = 75
  integer(c_int), parameter :: MTN_DENSE_SUMMA = 0
  integer(c_int), parameter :: MTN_DENSE_HSUMMA = 1
  integer(c_int), parameter :: MTN_DENSE_SCATTER = 2
  integer(c_int), parameter :: MTN_CENTRE_RULE = 0
  integer(c_int), parameter :: MTN_STRAIGHT_RULE = 1
  integer(c_int), parameter :: MTN_STANDARD_RULE = 2
  integer(c_int), parameter :: MTN_NODAL_RULE = 3
  integer(c_int), parameter :: MTN_TRANSPORT_AUTO = 0
  integer(c_int), parameter :: MTN_TRANSPORT_P2P = 1
  integer(c_int), parameter :: MTN_TRANSPORT_NEIGHBOR = 2
  integer(c_int), parameter :: MTN_TRANSPORT_SHARED = 3
  integer(c_int), parameter :: MTN_SCHEDULE_AUTO = 0
  integer(c_int), parameter :: MTN_SCHEDULE_STATIC = 1
  integer(c_int), parameter :: MTN_SCHEDULE_CYCLIC = 2
  integer(c_int), parameter :: MTN_SCHEDULE_DYNAMIC = 3
  integer(c_int), parameter :: MTN_SCHEDULE_GUIDED = 4
  integer(c_int), parameter :: MTN_NEWTON_UNFINISHED = 0
  integer(c_int), parameter :: MTN_NEWTON_CONVERGED = 1
  integer(c_int), parameter :: MTN_NEWTON_AT_ROUNDING = 2
  integer(c_int), parameter :: MTN_NEWTON_STALLED = 3
  integer(c_int), parameter :: MTN_NEWTON_OUT_OF_STEPS = 4
  integer(c_int), parameter :: MTN_NEWTON_SINGULAR = 5
  integer(c_int), parameter :: MTN_NEWTON_NOT_FINITE = 6
  integer(c_int), parameter :: MTN_NEWTON_OUT_OF_RANGE = 7
  integer(c_int), parameter :: MTN_NEWTON_WRONG_JACOBIAN = 8
  integer(c_int), parameter :: MTN_DEFAULT_METHOD = 0
  integer(c_int), parameter :: MTN_FORWARD_EULER = 1
  integer(c_int), parameter :: MTN_SSP_RK2 = 2
  integer(c_int), parameter :: MTN_SSP_RK3 = 3
  integer(c_int), parameter :: MTN_RK4 = 4
  integer(c_int), parameter :: MTN_BOGACKI_SHAMPINE = 5
  integer(c_int), parameter :: MTN_DORMAND_PRINCE = 6
  integer(c_int), parameter :: MTN_BACKWARD_EULER = 7
  integer(c_int), parameter :: MTN_SDIRK2 = 8
  integer(c_int), parameter :: MTN_SDIRK4 = 9
  integer(c_int), parameter :: MTN_BY_PLACE = 0
  integer(c_int), parameter :: MTN_BY_ID = 1
  integer(c_int), parameter :: MTN_NEAREST_POINT = 1
  integer(c_int), parameter :: MTN_CLOUD_IN_CELL = 2
  integer(c_int), parameter :: MTN_TRIANGULAR_CLOUD = 3
  integer(c_int), parameter :: MTN_YAML_TEXT = 0
  integer(c_int), parameter :: MTN_YAML_LIST = 1
  integer(c_int), parameter :: MTN_YAML_MAP = 2
  integer(c_int), parameter :: MTN_LENGTH = -1
  integer(c_int), parameter :: MTN_MOST_ELEMENT_NODES = 27
  integer(c_int), parameter :: MTN_BATCH_ELEMENTS = 64
  integer(c_int), parameter :: MTN_MOST_DEGREE = 63
  integer(c_int), parameter :: MTN_MOST_POLYNOMIALS = 4
  integer(c_int), parameter :: MTN_ELEMENT_LANES = 8
  integer(c_int), parameter :: MTN_DEFAULT_DEGREE = 0
  integer(c_int), parameter :: MTN_CONSTANT_COEFFICIENTS = -1
  integer(c_int), parameter :: MTN_PARTICLE_TYPES = 64
  integer(c_int), parameter :: MTN_PAIR_LANES_COUNT = 8
  integer(c_int), parameter :: MTN_MOST_PAIR_SUMS = 32
  integer(c_int), parameter :: MTN_MOST_RECOVERED = 9
  integer(c_int64_t), parameter :: MTN_ENDLESS = 9223372036854775807_c_int64_t

  type, bind(C) :: mtn_context
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_plan
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_layout
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_field
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_matrix
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_grid
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_mesh
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_particles
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_operator
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_solver
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_loop
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_adaptive
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_tallies
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_dense
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_exchange
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_run
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_series
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_log
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_farm
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_fft
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_particle_file
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_dense_file
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_dense_result
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_newton
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_integrator
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_probes
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_raster
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_recovery
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_roster
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_stream
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_transfer
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_accumulator
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_tree
    type(c_ptr) :: ptr = c_null_ptr
  end type
  type, bind(C) :: mtn_box
    integer(c_int64_t) :: first(3) = 0
    integer(c_int64_t) :: size(3) = 0
    integer(c_intptr_t) :: slot = 0
    integer(c_intptr_t) :: stride(3) = 0
    type(c_ptr) :: in = c_null_ptr
    type(c_ptr) :: out = c_null_ptr
    type(c_ptr) :: terms = c_null_ptr
    integer(c_int64_t) :: step = 0
    integer(c_int64_t) :: cells(3) = 0
    real(c_double) :: lower(3) = 0
    real(c_double) :: spacing(3) = 0
    integer(c_int) :: side = 0
    integer(c_int) :: thread = 0
    integer(c_intptr_t) :: array_slot = 0
    integer(c_int64_t) :: array_size(3) = 0
    integer(c_int) :: level = 0
    integer(c_int) :: axis = 0
  end type

  type, bind(C) :: mtn_range
    integer(c_int64_t) :: first = 0
    integer(c_int64_t) :: end = 0
    integer(c_int) :: thread = 0
    type(c_ptr) :: in = c_null_ptr
    type(c_ptr) :: out = c_null_ptr
    type(c_ptr) :: terms = c_null_ptr
    integer(c_int64_t) :: step = 0
  end type

  type, bind(C) :: mtn_tally
    integer(c_int64_t) :: op = 0
    integer(c_int64_t) :: state(11) = 0
  end type

  type, bind(C) :: mtn_span
    integer(c_int64_t) :: slot = 0
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: ids = c_null_ptr
    integer(c_int64_t) :: first_id = 0
  end type

  type, bind(C) :: mtn_extremum
    real(c_double) :: value = 0
    integer(c_int64_t) :: id = 0
    real(c_double) :: position(3) = 0
  end type

  type, bind(C) :: mtn_contact
    integer(c_int64_t) :: cell = 0
    integer(c_int64_t) :: other_id = 0
    real(c_double) :: center(3) = 0
  end type

  type, bind(C) :: mtn_element_batch
    integer(c_int) :: shape = 0
    integer(c_int) :: thread = 0
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: elements = c_null_ptr
    type(c_ptr) :: nodes = c_null_ptr
    type(c_ptr) :: coordinates = c_null_ptr
    type(c_ptr) :: matrices = c_null_ptr
    type(c_ptr) :: vectors = c_null_ptr
    type(c_ptr) :: in = c_null_ptr
    type(c_ptr) :: out = c_null_ptr
    type(c_ptr) :: terms = c_null_ptr
    integer(c_int64_t) :: step = 0
    type(mtn_loop) :: loop = mtn_loop()
  end type

  type, bind(C) :: mtn_face
    integer(c_int32_t) :: neighbor = 0
    integer(c_int32_t) :: element = 0
    real(c_double) :: area = 0
    real(c_double) :: normal(3) = 0
    real(c_double) :: center(3) = 0
  end type

  type, bind(C) :: mtn_cells
    integer(c_int64_t) :: first = 0
    integer(c_int64_t) :: end = 0
    integer(c_int) :: thread = 0
    type(c_ptr) :: start = c_null_ptr
    type(c_ptr) :: faces = c_null_ptr
    type(c_ptr) :: volumes = c_null_ptr
    type(c_ptr) :: centers = c_null_ptr
    type(c_ptr) :: in = c_null_ptr
    type(c_ptr) :: out = c_null_ptr
    type(c_ptr) :: terms = c_null_ptr
    integer(c_int64_t) :: step = 0
  end type

  type, bind(C) :: mtn_dense_tile
    integer(c_int64_t) :: first_row = 0
    integer(c_int64_t) :: first_column = 0
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: columns = 0
    integer(c_int64_t) :: stride = 0
    type(c_ptr) :: values = c_null_ptr
  end type

  type, bind(C) :: mtn_sample
    real(c_double) :: weight = 0
    real(c_double) :: at(3) = 0
    real(c_double) :: value(27) = 0
    real(c_double) :: slope(3, 27) = 0
  end type

  type, bind(C) :: mtn_rule
    integer(c_int) :: count = 0
    type(c_ptr) :: samples = c_null_ptr
  end type

  type, bind(C) :: mtn_reference
    integer(c_int) :: shape = 0
    integer(c_int) :: dimension = 0
    integer(c_int) :: nodes = 0
    integer(c_int) :: corners = 0
    integer(c_int) :: order = 0
    logical(c_bool) :: simplex = .false.
    real(c_double) :: positions(3, 27) = 0
    integer(c_int) :: between(27) = 0
    integer(c_int) :: side_count = 0
    integer(c_int) :: sides(6) = 0
    type(mtn_rule) :: rules(4) = mtn_rule()
  end type

  type, bind(C) :: mtn_element
    type(c_ptr) :: reference = c_null_ptr
    integer(c_int64_t) :: slot = 0
    type(c_ptr) :: nodes = c_null_ptr
    type(c_ptr) :: coordinates = c_null_ptr
    integer(c_int) :: thread = 0
  end type

  type, bind(C) :: mtn_element_room
    integer(c_int64_t) :: nodes(27) = 0
    real(c_double) :: coordinates(81) = 0
  end type

  type, bind(C) :: mtn_frame
    real(c_double) :: tangents(3, 3) = 0
    real(c_double) :: orientation(3) = 0
    real(c_double) :: measure = 0
  end type

  type, bind(C) :: mtn_polynomials
    integer(c_int) :: count = 0
    real(c_double) :: coefficients(4, 4) = 0
  end type

  type, bind(C) :: mtn_quadrature
    real(c_double) :: weight(8) = 0
    type(c_ptr) :: value = c_null_ptr
    type(c_ptr) :: vector = c_null_ptr
    type(c_ptr) :: matrix = c_null_ptr
    integer(c_int) :: nodes = 0
    integer(c_int) :: count = 0
    integer(c_int) :: point = 0
    integer(c_int) :: points = 0
    integer(c_int) :: index(8) = 0
    type(c_ptr) :: reference = c_null_ptr
    type(c_ptr) :: sample = c_null_ptr
  end type

  type, bind(C) :: mtn_entry
    integer(c_int) :: type = 0
    integer(c_int) :: components = 0
  end type

  type, bind(C) :: mtn_task
    integer(c_int64_t) :: number = 0
    integer(c_int) :: thread = 0
    type(c_ptr) :: terms = c_null_ptr
  end type

  type, bind(C) :: mtn_modes
    integer(c_int64_t) :: first = 0
    integer(c_int64_t) :: end = 0
    type(c_ptr) :: k(3) = c_null_ptr
    type(c_ptr) :: weight = c_null_ptr
    type(c_ptr) :: in = c_null_ptr
    type(c_ptr) :: out = c_null_ptr
    type(c_ptr) :: terms = c_null_ptr
    integer(c_int64_t) :: step = 0
    integer(c_int) :: thread = 0
  end type

  type, bind(C) :: mtn_particle_info
    integer(c_int64_t) :: counts(64) = 0
    logical(c_bool) :: is_snapshot = .false.
    logical(c_bool) :: comoving = .false.
    real(c_double) :: time = 0
    real(c_double) :: G = 0
    real(c_double) :: box(3) = 0
    real(c_double) :: softenings(64) = 0
  end type

  type, bind(C) :: mtn_pairs
    integer(c_int64_t) :: first = 0
    integer(c_int64_t) :: end = 0
    type(c_ptr) :: start = c_null_ptr
    type(c_ptr) :: other = c_null_ptr
    type(c_ptr) :: offset(3) = c_null_ptr
    type(c_ptr) :: distance_squared = c_null_ptr
    integer(c_int) :: thread = 0
    type(c_ptr) :: in = c_null_ptr
    type(c_ptr) :: out = c_null_ptr
    type(c_ptr) :: terms = c_null_ptr
    integer(c_int64_t) :: step = 0
  end type

  type, bind(C) :: mtn_pair
    integer(c_int64_t) :: slot = 0
    integer(c_int64_t) :: other = 0
    real(c_double) :: offset(3) = 0
    real(c_double) :: distance_squared = 0
    type(c_ptr) :: in = c_null_ptr
    integer(c_int64_t) :: step = 0
  end type

  type, bind(C) :: mtn_pair_row
    real(c_double) :: offset(8, 3) = 0
    integer(c_int64_t) :: other(8) = 0
  end type

  type, bind(C) :: mtn_pair_lanes
    integer(c_int64_t) :: slot(8) = 0
    integer(c_int64_t) :: row_count = 0
    type(c_ptr) :: rows = c_null_ptr
    real(c_double) :: cutoff_squared = 0
    integer(c_int) :: sum_count = 0
    type(c_ptr) :: sums = c_null_ptr
    type(c_ptr) :: in = c_null_ptr
    integer(c_int64_t) :: step = 0
    type(mtn_context) :: ctx = mtn_context()
  end type

  type, bind(C) :: mtn_tree_cell
    real(c_double) :: lower(3) = 0
    real(c_double) :: upper(3) = 0
    real(c_double) :: center(3) = 0
    real(c_double) :: reach = 0
    type(c_ptr) :: moments = c_null_ptr
  end type

  type, bind(C) :: mtn_tree_group
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: bodies = c_null_ptr
    type(c_ptr) :: results = c_null_ptr
    real(c_double) :: lower(3) = 0
    real(c_double) :: upper(3) = 0
  end type

  type, bind(C) :: mtn_yaml
    integer(c_int) :: kind = 0
    integer(c_int) :: line = 0
    type(c_ptr) :: file = c_null_ptr
    type(c_ptr) :: key = c_null_ptr
    type(c_ptr) :: text = c_null_ptr
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: items = c_null_ptr
  end type

  abstract interface
    subroutine mtn_box_kernel(box)
      import
      type(mtn_box), intent(in) :: box
    end subroutine

    function mtn_grid_fill_value(x) result(res)
      import
      real(c_double), intent(in) :: x(3)
      real(c_double) :: res
    end function

    subroutine mtn_grid_fill_components_values(x, values)
      import
      real(c_double), intent(in) :: x(3)
      real(c_double), intent(inout) :: values(*)
    end subroutine

    subroutine mtn_operator_callback(x, y)
      import
      type(mtn_field), intent(in) :: x
      type(mtn_field), intent(in) :: y
    end subroutine

    subroutine mtn_slot_kernel(range)
      import
      type(mtn_range), intent(in) :: range
    end subroutine

    subroutine mtn_balancer(grid, work, owners) bind(C)
      import
      type(c_ptr), value :: grid
      real(c_double), intent(in) :: work(*)
      integer(c_int), intent(inout) :: owners(*)
    end subroutine

    function mtn_adaptive_fill_value(x) result(res)
      import
      real(c_double), intent(in) :: x(3)
      real(c_double) :: res
    end function

    subroutine mtn_adaptive_fill_components_values(x, values)
      import
      real(c_double), intent(in) :: x(3)
      real(c_double), intent(inout) :: values(*)
    end subroutine

    subroutine mtn_element_kernel(batch)
      import
      type(mtn_element_batch), intent(in) :: batch
    end subroutine

    subroutine mtn_cell_kernel(cells)
      import
      type(mtn_cells), intent(in) :: cells
    end subroutine

    subroutine mtn_range_kernel(first, end, thread)
      import
      integer(c_int64_t), intent(in) :: first
      integer(c_int64_t), intent(in) :: end
      integer(c_int), intent(in) :: thread
    end subroutine

    subroutine mtn_dense_kernel(tile)
      import
      type(mtn_dense_tile), intent(in) :: tile
    end subroutine

    subroutine mtn_position_function(position, values)
      import
      real(c_double), intent(in) :: position(3)
      real(c_double), intent(inout) :: values(*)
    end subroutine

    subroutine mtn_run_hook()
      import
    end subroutine

    subroutine mtn_task_kernel(task)
      import
      type(mtn_task), intent(inout) :: task
    end subroutine

    function mtn_farm_desc_cost(task) result(res)
      import
      integer(c_int64_t), intent(in) :: task
      real(c_double) :: res
    end function

    subroutine mtn_farm_desc_collect(task, result, bytes)
      import
      integer(c_int64_t), intent(in) :: task
      type(c_ptr), intent(in) :: result
      integer(c_int64_t), intent(in) :: bytes
    end subroutine

    subroutine mtn_mode_kernel(modes)
      import
      type(mtn_modes), intent(in) :: modes
    end subroutine

    subroutine mtn_jacobian_callback(u, matrix)
      import
      type(mtn_field), intent(in) :: u
      type(mtn_matrix), intent(in) :: matrix
    end subroutine

    subroutine mtn_time_callback(time)
      import
      real(c_double), intent(in) :: time
    end subroutine

    function mtn_stage_solver(time, span) result(res)
      import
      real(c_double), intent(in) :: time
      real(c_double), intent(in) :: span
      logical :: res
    end function

    subroutine mtn_pair_kernel(pairs)
      import
      type(mtn_pairs), intent(in) :: pairs
    end subroutine

    subroutine mtn_pair_function(pair, terms)
      import
      type(mtn_pair), intent(in) :: pair
      real(c_double), intent(inout) :: terms(*)
    end subroutine

    subroutine mtn_pair_sums_kernel(lanes)
      import
      type(mtn_pair_lanes), intent(in) :: lanes
    end subroutine

    subroutine mtn_sampler(cell, rule, values)
      import
      type(mtn_element), intent(in) :: cell
      type(mtn_rule), intent(in) :: rule
      real(c_double), intent(inout) :: values(*)
    end subroutine

    function mtn_magnitude(values) result(res) bind(C)
      import
      real(c_double), intent(in) :: values(*)
      real(c_double) :: res
    end function

    subroutine mtn_tree_bodies_kernel(leaf, count, bodies)
      import
      type(mtn_tree_cell), intent(inout) :: leaf
      integer(c_int64_t), intent(in) :: count
      real(c_double), intent(in) :: bodies(*)
    end subroutine

    subroutine mtn_tree_merge_kernel(parent, count, children_moments)
      import
      type(mtn_tree_cell), intent(inout) :: parent
      integer(c_int64_t), intent(in) :: count
      type(c_ptr), intent(in) :: children_moments(*)
    end subroutine

    subroutine mtn_tree_far_kernel(targets, count, moments)
      import
      type(mtn_tree_group), intent(in) :: targets
      integer(c_int64_t), intent(in) :: count
      type(c_ptr), intent(in) :: moments(*)
    end subroutine

    subroutine mtn_tree_near_kernel(targets, count, sources)
      import
      type(mtn_tree_group), intent(in) :: targets
      integer(c_int64_t), intent(in) :: count
      real(c_double), intent(in) :: sources(*)
    end subroutine
  end interface

  type :: mtn_boundary
    integer(c_int) :: kind = 0
    real(c_double) :: value = 0
    procedure(mtn_box_kernel), pointer, nopass :: kernel => null()
  end type

  type :: mtn_grid_desc
    integer(c_int64_t) :: size(3) = 0
    real(c_double) :: lower(3) = 0
    real(c_double) :: upper(3) = 0
    integer(c_int) :: halo = 0
    logical :: diagonals = .false.
    integer(c_int) :: boundary = 0
    type(mtn_boundary), allocatable :: sides(:)
    integer(c_int) :: process_grid(3) = 0
  end type

  type :: mtn_grid_field_desc
    character(:), allocatable :: name
    integer(c_int) :: type = 0
    integer(c_int) :: components = 0
    integer(c_int) :: location = 0
    integer(c_int) :: boundary = 0
    type(mtn_boundary), allocatable :: sides(:)
    type(mtn_boundary), allocatable :: component_sides(:)
  end type

  type :: mtn_operator_desc
    procedure(mtn_operator_callback), pointer, nopass :: apply => null()
    integer(c_int) :: components = 0
    logical :: pointwise = .false.
    type(mtn_field) :: diagonal = mtn_field()
  end type

  type :: mtn_solver_desc
    real(c_double) :: tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    logical :: constant_null_space = .false.
    integer(c_int) :: preconditioner = 0
    type(mtn_field) :: coordinates = mtn_field()
    logical :: unsymmetric = .false.
    character(:), allocatable :: name
    logical :: monitor = .false.
  end type

  type :: mtn_matrix_desc
    integer(c_int) :: components = 0
    integer(c_int64_t), allocatable :: offsets(:)
    integer(c_int64_t), allocatable :: columns(:)
    real(c_double), allocatable :: values(:)
  end type

  type :: mtn_declaration
    integer(c_int) :: access = 0
    integer(c_int) :: count = 0
    type(mtn_field), allocatable :: fields(:)
  end type

  type :: mtn_adaptive_desc
    integer(c_int) :: levels = 0
    integer(c_int) :: block(3) = 0
    integer(c_int) :: margin = 0
    logical :: timed = .false.
    type(c_funptr) :: balancer = c_null_funptr
    logical :: subcycling = .false.
  end type

  type :: mtn_group
    character(:), allocatable :: name
    integer(c_int) :: dimension = 0
    integer(c_int64_t) :: tag = 0
  end type

  type :: mtn_element_block
    integer(c_int) :: shape = 0
    integer(c_int64_t) :: count = 0
    integer(c_int64_t), allocatable :: tags(:)
    integer(c_int64_t), allocatable :: nodes(:)
    integer(c_int) :: group_count = 0
    integer(c_int), allocatable :: groups(:)
  end type

  type :: mtn_mesh_desc
    character(:), allocatable :: name
    integer(c_int64_t) :: node_count = 0
    integer(c_int64_t), allocatable :: node_tags(:)
    real(c_double), allocatable :: coordinates(:)
    integer(c_int64_t) :: block_count = 0
    type(mtn_element_block), allocatable :: blocks(:)
    integer(c_int) :: group_count = 0
    type(mtn_group), allocatable :: groups(:)
  end type

  type :: mtn_program_desc
    character(:), allocatable :: purpose
    character(:), allocatable :: output_suffix
    integer(c_int) :: threads = 0
    character(:), allocatable :: other_suffix
  end type

  type :: mtn_dense_desc
    character(:), allocatable :: name
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: columns = 0
    integer(c_int64_t) :: block = 0
    integer(c_int) :: process_grid(2) = 0
  end type

  type :: mtn_product_desc
    logical :: transpose_a = .false.
    logical :: transpose_b = .false.
    integer(c_int) :: algorithm = 0
    integer(c_int) :: groups = 0
  end type

  type :: mtn_eigen_desc
    real(c_double) :: tolerance = 0
    type(mtn_field) :: held = mtn_field()
    type(mtn_field) :: coordinates = mtn_field()
    type(mtn_operator) :: preconditioner = mtn_operator()
    integer(c_int64_t), pointer :: iterations => null()
    logical :: monitor = .false.
    real(c_double), pointer, contiguous :: roundings(:) => null()
  end type

  type :: mtn_quadrature_desc
    integer(c_int) :: degree = 0
    integer(c_int) :: count = 0
    integer(c_int), allocatable :: index(:)
    integer(c_int) :: components = 0
    real(c_double), pointer, contiguous :: matrices(:) => null()
    real(c_double), pointer, contiguous :: vectors(:) => null()
    logical :: axisymmetric = .false.
  end type

  type :: mtn_hold_desc
    integer(c_int) :: components = 0
    real(c_double) :: value = 0
    procedure(mtn_position_function), pointer, nopass :: function => null()
    type(mtn_field) :: fixed = mtn_field()
    logical :: between_corners = .false.
  end type

  type :: mtn_exchange_desc
    integer(c_int) :: arrays = 0
    type(mtn_entry), allocatable :: entries(:)
    logical :: reverse = .false.
    integer(c_int) :: op = 0
    integer(c_int) :: transport = 0
  end type

  type :: mtn_farm_desc
    integer(c_int64_t) :: tasks = 0
    procedure(mtn_task_kernel), pointer, nopass :: kernel => null()
    procedure(mtn_farm_desc_cost), pointer, nopass :: cost => null()
    procedure(mtn_farm_desc_collect), pointer, nopass :: collect => null()
    integer(c_int64_t) :: window = 0
    integer(c_int) :: sums = 0
    integer(c_int) :: schedule = 0
    integer(c_int64_t) :: chunk = 0
    logical :: dedicated_master = .false.
  end type

  type :: mtn_fft_desc
    logical :: complex_values = .false.
    integer(c_int) :: pencils(2) = 0
  end type

  type :: mtn_poisson_desc
    logical :: spectral = .false.
    logical :: remove_mean = .false.
  end type

  type :: mtn_newton_desc
    type(mtn_loop) :: loop = mtn_loop()
    procedure(mtn_operator_callback), pointer, nopass :: residual => null()
    procedure(mtn_jacobian_callback), pointer, nopass :: jacobian => null()
    type(mtn_matrix) :: matrix = mtn_matrix()
    type(mtn_field) :: held = mtn_field()
    type(mtn_operator) :: preconditioner = mtn_operator()
    type(mtn_field) :: coordinates = mtn_field()
    real(c_double) :: tolerance = 0
    real(c_double) :: scale = 0
    integer(c_int64_t) :: max_steps = 0
    character(:), allocatable :: name
    logical :: monitor = .false.
    logical :: check = .false.
  end type

  type :: mtn_integrator_desc
    integer(c_int) :: method = 0
    procedure(mtn_time_callback), pointer, nopass :: rate => null()
    type(mtn_loop) :: loop = mtn_loop()
    real(c_double), pointer :: time => null()
    real(c_double) :: tolerance = 0
    real(c_double) :: absolute_tolerance = 0
    type(mtn_field), allocatable :: held(:)
    procedure(mtn_time_callback), pointer, nopass :: hold => null()
    type(mtn_matrix) :: mass = mtn_matrix()
    type(mtn_field) :: lumped_mass = mtn_field()
    type(mtn_matrix) :: stiffness = mtn_matrix()
    type(mtn_newton) :: newton = mtn_newton()
    type(mtn_field) :: origin = mtn_field()
    real(c_double), pointer :: span => null()
    procedure(mtn_stage_solver), pointer, nopass :: solve_stage => null()
    type(mtn_field), allocatable :: remainders(:)
    real(c_double), pointer :: level => null()
  end type

  type :: mtn_particles_desc
    integer(c_int64_t) :: count = 0
    integer(c_int) :: decomposition = 0
    real(c_double) :: lower(3) = 0
    real(c_double) :: upper(3) = 0
    real(c_double) :: cutoff = 0
    real(c_double) :: skin = 0
    real(c_double) :: move_cost = 0
  end type

  type :: mtn_graph_desc
    integer(c_int64_t) :: vertex_count = 0
    integer(c_int64_t), allocatable :: ids(:)
    integer(c_int64_t), allocatable :: offsets(:)
    integer(c_int64_t), allocatable :: neighbors(:)
    real(c_double), allocatable :: weights(:)
    real(c_double), allocatable :: edge_weights(:)
    integer(c_int) :: parts = 0
  end type

  type :: mtn_recovery_desc
    integer(c_int) :: components = 0
    procedure(mtn_sampler), pointer, nopass :: sampler => null()
    integer(c_int) :: read_count = 0
    type(mtn_field), allocatable :: reads(:)
    type(mtn_field) :: regions = mtn_field()
  end type

  type :: mtn_stream_desc
    type(mtn_context) :: from = mtn_context()
    type(mtn_context) :: to = mtn_context()
    integer(c_int64_t) :: depth = 0
  end type

  type :: mtn_transfer_desc
    type(mtn_layout) :: source = mtn_layout()
    type(mtn_layout) :: target = mtn_layout()
    integer(c_int) :: fields = 0
    type(mtn_entry), allocatable :: entries(:)
    integer(c_int64_t), allocatable :: source_ids(:)
  end type

  type :: mtn_tree_desc
    integer(c_int) :: source_count = 0
    integer(c_int) :: result_count = 0
    type(mtn_field), allocatable :: sources(:)
    type(mtn_field), allocatable :: results(:)
    integer(c_size_t) :: moments_size = 0
    procedure(mtn_tree_bodies_kernel), pointer, nopass :: summarize => null()
    procedure(mtn_tree_merge_kernel), pointer, nopass :: merge => null()
    procedure(mtn_tree_near_kernel), pointer, nopass :: near => null()
    procedure(mtn_tree_far_kernel), pointer, nopass :: far => null()
    real(c_double) :: theta = 0
  end type
end module
