! The calls and descriptors exactly as C has them, named c_mtn_...
! Written by scripts/bindings from the public headers; do not edit.
module muntin_c
  use, intrinsic :: iso_c_binding
  use muntin_types
  implicit none
  type, bind(C) :: c_mtn_boundary
    integer(c_int) :: kind = 0
    real(c_double) :: value = 0
    type(c_funptr) :: kernel = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
  end type

  type, bind(C) :: c_mtn_grid_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int64_t) :: size(3) = 0
    real(c_double) :: lower(3) = 0
    real(c_double) :: upper(3) = 0
    integer(c_int) :: halo = 0
    logical(c_bool) :: diagonals = .false.
    integer(c_int) :: boundary = 0
    type(c_ptr) :: sides = c_null_ptr
    integer(c_int) :: process_grid(3) = 0
  end type

  type, bind(C) :: c_mtn_grid_field_desc
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: name = c_null_ptr
    integer(c_int) :: type = 0
    integer(c_int) :: components = 0
    integer(c_int) :: location = 0
    integer(c_int) :: boundary = 0
    type(c_ptr) :: sides = c_null_ptr
    type(c_ptr) :: component_sides = c_null_ptr
  end type

  type, bind(C) :: c_mtn_operator_desc
    integer(c_size_t) :: struct_size = 0
    type(c_funptr) :: apply = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
    integer(c_int) :: components = 0
    logical(c_bool) :: pointwise = .false.
    type(mtn_field) :: diagonal = mtn_field()
  end type

  type, bind(C) :: c_mtn_solver_desc
    integer(c_size_t) :: struct_size = 0
    real(c_double) :: tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    logical(c_bool) :: constant_null_space = .false.
    integer(c_int) :: preconditioner = 0
    type(mtn_field) :: coordinates = mtn_field()
    logical(c_bool) :: unsymmetric = .false.
    type(c_ptr) :: name = c_null_ptr
    logical(c_bool) :: monitor = .false.
  end type

  type, bind(C) :: c_mtn_matrix_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: components = 0
    type(c_ptr) :: offsets = c_null_ptr
    type(c_ptr) :: columns = c_null_ptr
    type(c_ptr) :: values = c_null_ptr
  end type

  type, bind(C) :: c_mtn_declaration
    integer(c_int) :: access = 0
    integer(c_int) :: count = 0
    type(c_ptr) :: fields = c_null_ptr
  end type

  type, bind(C) :: c_mtn_adaptive_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: levels = 0
    integer(c_int) :: block(3) = 0
    integer(c_int) :: margin = 0
    logical(c_bool) :: timed = .false.
    type(c_funptr) :: balancer = c_null_funptr
    logical(c_bool) :: subcycling = .false.
  end type

  type, bind(C) :: c_mtn_group
    type(c_ptr) :: name = c_null_ptr
    integer(c_int) :: dimension = 0
    integer(c_int64_t) :: tag = 0
  end type

  type, bind(C) :: c_mtn_element_block
    integer(c_int) :: shape = 0
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: tags = c_null_ptr
    type(c_ptr) :: nodes = c_null_ptr
    integer(c_int) :: group_count = 0
    type(c_ptr) :: groups = c_null_ptr
  end type

  type, bind(C) :: c_mtn_mesh_desc
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: name = c_null_ptr
    integer(c_int64_t) :: node_count = 0
    type(c_ptr) :: node_tags = c_null_ptr
    type(c_ptr) :: coordinates = c_null_ptr
    integer(c_int64_t) :: block_count = 0
    type(c_ptr) :: blocks = c_null_ptr
    integer(c_int) :: group_count = 0
    type(c_ptr) :: groups = c_null_ptr
  end type

  type, bind(C) :: c_mtn_program_desc
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: purpose = c_null_ptr
    type(c_ptr) :: output_suffix = c_null_ptr
    integer(c_int) :: threads = 0
    type(c_ptr) :: other_suffix = c_null_ptr
  end type

  type, bind(C) :: c_mtn_dense_desc
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: name = c_null_ptr
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: columns = 0
    integer(c_int64_t) :: block = 0
    integer(c_int) :: process_grid(2) = 0
  end type

  type, bind(C) :: c_mtn_product_desc
    integer(c_size_t) :: struct_size = 0
    logical(c_bool) :: transpose_a = .false.
    logical(c_bool) :: transpose_b = .false.
    integer(c_int) :: algorithm = 0
    integer(c_int) :: groups = 0
  end type

  type, bind(C) :: c_mtn_eigen_desc
    integer(c_size_t) :: struct_size = 0
    real(c_double) :: tolerance = 0
    type(mtn_field) :: held = mtn_field()
    type(mtn_field) :: coordinates = mtn_field()
    type(mtn_operator) :: preconditioner = mtn_operator()
    type(c_ptr) :: iterations = c_null_ptr
    logical(c_bool) :: monitor = .false.
    type(c_ptr) :: roundings = c_null_ptr
  end type

  type, bind(C) :: c_mtn_quadrature_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: degree = 0
    integer(c_int) :: count = 0
    type(c_ptr) :: index = c_null_ptr
    integer(c_int) :: components = 0
    type(c_ptr) :: matrices = c_null_ptr
    type(c_ptr) :: vectors = c_null_ptr
    logical(c_bool) :: axisymmetric = .false.
  end type

  type, bind(C) :: c_mtn_hold_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: components = 0
    real(c_double) :: value = 0
    type(c_funptr) :: function = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
    type(mtn_field) :: fixed = mtn_field()
    logical(c_bool) :: between_corners = .false.
  end type

  type, bind(C) :: c_mtn_exchange_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: arrays = 0
    type(c_ptr) :: entries = c_null_ptr
    logical(c_bool) :: reverse = .false.
    integer(c_int) :: op = 0
    integer(c_int) :: transport = 0
  end type

  type, bind(C) :: c_mtn_farm_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int64_t) :: tasks = 0
    type(c_funptr) :: kernel = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
    type(c_funptr) :: cost = c_null_funptr
    type(c_funptr) :: collect = c_null_funptr
    integer(c_int64_t) :: window = 0
    integer(c_int) :: sums = 0
    integer(c_int) :: schedule = 0
    integer(c_int64_t) :: chunk = 0
    logical(c_bool) :: dedicated_master = .false.
  end type

  type, bind(C) :: c_mtn_fft_desc
    integer(c_size_t) :: struct_size = 0
    logical(c_bool) :: complex_values = .false.
    integer(c_int) :: pencils(2) = 0
  end type

  type, bind(C) :: c_mtn_poisson_desc
    integer(c_size_t) :: struct_size = 0
    logical(c_bool) :: spectral = .false.
    logical(c_bool) :: remove_mean = .false.
  end type

  type, bind(C) :: c_mtn_newton_desc
    integer(c_size_t) :: struct_size = 0
    type(mtn_loop) :: loop = mtn_loop()
    type(c_funptr) :: residual = c_null_funptr
    type(c_funptr) :: jacobian = c_null_funptr
    type(mtn_matrix) :: matrix = mtn_matrix()
    type(c_ptr) :: user = c_null_ptr
    type(mtn_field) :: held = mtn_field()
    type(mtn_operator) :: preconditioner = mtn_operator()
    type(mtn_field) :: coordinates = mtn_field()
    real(c_double) :: tolerance = 0
    real(c_double) :: scale = 0
    integer(c_int64_t) :: max_steps = 0
    type(c_ptr) :: name = c_null_ptr
    logical(c_bool) :: monitor = .false.
    logical(c_bool) :: check = .false.
  end type

  type, bind(C) :: c_mtn_integrator_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: method = 0
    type(c_funptr) :: rate = c_null_funptr
    type(mtn_loop) :: loop = mtn_loop()
    type(c_ptr) :: user = c_null_ptr
    type(c_ptr) :: time = c_null_ptr
    real(c_double) :: tolerance = 0
    real(c_double) :: absolute_tolerance = 0
    type(c_ptr) :: held = c_null_ptr
    type(c_funptr) :: hold = c_null_funptr
    type(mtn_matrix) :: mass = mtn_matrix()
    type(mtn_field) :: lumped_mass = mtn_field()
    type(mtn_matrix) :: stiffness = mtn_matrix()
    type(mtn_newton) :: newton = mtn_newton()
    type(mtn_field) :: origin = mtn_field()
    type(c_ptr) :: span = c_null_ptr
    type(c_funptr) :: solve_stage = c_null_funptr
    type(c_ptr) :: remainders = c_null_ptr
    type(c_ptr) :: level = c_null_ptr
  end type

  type, bind(C) :: c_mtn_particles_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int64_t) :: count = 0
    integer(c_int) :: decomposition = 0
    real(c_double) :: lower(3) = 0
    real(c_double) :: upper(3) = 0
    real(c_double) :: cutoff = 0
    real(c_double) :: skin = 0
    real(c_double) :: move_cost = 0
  end type

  type, bind(C) :: c_mtn_graph_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int64_t) :: vertex_count = 0
    type(c_ptr) :: ids = c_null_ptr
    type(c_ptr) :: offsets = c_null_ptr
    type(c_ptr) :: neighbors = c_null_ptr
    type(c_ptr) :: weights = c_null_ptr
    type(c_ptr) :: edge_weights = c_null_ptr
    integer(c_int) :: parts = 0
  end type

  type, bind(C) :: c_mtn_recovery_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: components = 0
    type(c_funptr) :: sampler = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
    integer(c_int) :: read_count = 0
    type(c_ptr) :: reads = c_null_ptr
    type(mtn_field) :: regions = mtn_field()
  end type

  type, bind(C) :: c_mtn_stream_desc
    integer(c_size_t) :: struct_size = 0
    type(mtn_context) :: from = mtn_context()
    type(mtn_context) :: to = mtn_context()
    integer(c_int64_t) :: depth = 0
  end type

  type, bind(C) :: c_mtn_transfer_desc
    integer(c_size_t) :: struct_size = 0
    type(mtn_layout) :: source = mtn_layout()
    type(mtn_layout) :: target = mtn_layout()
    integer(c_int) :: fields = 0
    type(c_ptr) :: entries = c_null_ptr
    type(c_ptr) :: source_ids = c_null_ptr
  end type

  type, bind(C) :: c_mtn_tree_desc
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: source_count = 0
    integer(c_int) :: result_count = 0
    type(c_ptr) :: sources = c_null_ptr
    type(c_ptr) :: results = c_null_ptr
    integer(c_size_t) :: moments_size = 0
    type(c_funptr) :: summarize = c_null_funptr
    type(c_funptr) :: merge = c_null_funptr
    type(c_funptr) :: near = c_null_funptr
    type(c_funptr) :: far = c_null_funptr
    real(c_double) :: theta = 0
    type(c_ptr) :: user = c_null_ptr
  end type

  interface
    function c_mtn_box_extents(box, first, size) result(res) bind(C, name="mtn_box_extents")
      import
      type(c_ptr), value :: box
      type(c_ptr), value :: first
      type(c_ptr), value :: size
      integer(c_intptr_t) :: res
    end function

    function c_mtn_grid_create(ctx, desc) result(res) bind(C, name="mtn_grid_create")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_grid_destroy(grid) bind(C, name="mtn_grid_destroy")
      import
      type(c_ptr), value :: grid
    end subroutine

    function c_mtn_grid_field(grid, name) result(res) bind(C, name="mtn_grid_field")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: name
      type(c_ptr) :: res
    end function

    function c_mtn_grid_field_at(grid, name, location, sides) result(res) bind(C, &
        name="mtn_grid_field_at")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: name
      integer(c_int), value :: location
      type(c_ptr), value :: sides
      type(c_ptr) :: res
    end function

    function c_mtn_grid_field_create(grid, desc) result(res) bind(C, name="mtn_grid_field_create")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_grid_fill(grid, field, value, user) bind(C, name="mtn_grid_fill")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: field
      type(c_funptr), value :: value
      type(c_ptr), value :: user
    end subroutine

    subroutine c_mtn_grid_fill_components(grid, field, values, user) bind(C, &
        name="mtn_grid_fill_components")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: field
      type(c_funptr), value :: values
      type(c_ptr), value :: user
    end subroutine

    function c_mtn_grid_owned(field) result(res) bind(C, name="mtn_grid_owned")
      import
      type(c_ptr), value :: field
      type(c_ptr) :: res
    end function

    function c_mtn_operator_create(layout, desc) result(res) bind(C, name="mtn_operator_create")
      import
      type(c_ptr), value :: layout
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_operator_destroy(op) bind(C, name="mtn_operator_destroy")
      import
      type(c_ptr), value :: op
    end subroutine

    subroutine c_mtn_operator_apply(op, x, y) bind(C, name="mtn_operator_apply")
      import
      type(c_ptr), value :: op
      type(c_ptr), value :: x
      type(c_ptr), value :: y
    end subroutine

    subroutine c_mtn_option_solver(ctx, name, desc) bind(C, name="mtn_option_solver")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      type(c_ptr), value :: desc
    end subroutine

    function c_mtn_operator_solver(system, preconditioner, desc) result(res) bind(C, &
        name="mtn_operator_solver")
      import
      type(c_ptr), value :: system
      type(c_ptr), value :: preconditioner
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_solver_destroy(solver) bind(C, name="mtn_solver_destroy")
      import
      type(c_ptr), value :: solver
    end subroutine

    subroutine c_mtn_solver_set_tolerance(solver, tolerance) bind(C, &
        name="mtn_solver_set_tolerance")
      import
      type(c_ptr), value :: solver
      real(c_double), value :: tolerance
    end subroutine

    function c_mtn_solver_solve(solver, b, x) result(res) bind(C, name="mtn_solver_solve")
      import
      type(c_ptr), value :: solver
      type(c_ptr), value :: b
      type(c_ptr), value :: x
      logical(c_bool) :: res
    end function

    function c_mtn_solver_iterations(solver) result(res) bind(C, name="mtn_solver_iterations")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t) :: res
    end function

    function c_mtn_solver_residual(solver) result(res) bind(C, name="mtn_solver_residual")
      import
      type(c_ptr), value :: solver
      real(c_double) :: res
    end function

    function c_mtn_solver_outcome_code(solver) result(res) bind(C, name="mtn_solver_outcome_code")
      import
      type(c_ptr), value :: solver
      integer(c_int) :: res
    end function

    function c_mtn_solver_outcome(solver) result(res) bind(C, name="mtn_solver_outcome")
      import
      type(c_ptr), value :: solver
      type(c_ptr) :: res
    end function

    function c_mtn_solver_method(solver) result(res) bind(C, name="mtn_solver_method")
      import
      type(c_ptr), value :: solver
      type(c_ptr) :: res
    end function

    function c_mtn_matrix_create(layout, desc) result(res) bind(C, name="mtn_matrix_create")
      import
      type(c_ptr), value :: layout
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_matrix_destroy(matrix) bind(C, name="mtn_matrix_destroy")
      import
      type(c_ptr), value :: matrix
    end subroutine

    subroutine c_mtn_matrix_apply(matrix, x, y) bind(C, name="mtn_matrix_apply")
      import
      type(c_ptr), value :: matrix
      type(c_ptr), value :: x
      type(c_ptr), value :: y
    end subroutine

    subroutine c_mtn_matrix_zero(matrix) bind(C, name="mtn_matrix_zero")
      import
      type(c_ptr), value :: matrix
    end subroutine

    subroutine c_mtn_matrix_scale(matrix, a) bind(C, name="mtn_matrix_scale")
      import
      type(c_ptr), value :: matrix
      real(c_double), value :: a
    end subroutine

    subroutine c_mtn_matrix_add(matrix, a, other) bind(C, name="mtn_matrix_add")
      import
      type(c_ptr), value :: matrix
      real(c_double), value :: a
      type(c_ptr), value :: other
    end subroutine

    subroutine c_mtn_matrix_add_diagonal(matrix, a, diagonal) bind(C, &
        name="mtn_matrix_add_diagonal")
      import
      type(c_ptr), value :: matrix
      real(c_double), value :: a
      type(c_ptr), value :: diagonal
    end subroutine

    subroutine c_mtn_matrix_add_by_slot(matrix, count, rows, columns, values) bind(C, &
        name="mtn_matrix_add_by_slot")
      import
      type(c_ptr), value :: matrix
      integer(c_int64_t), value :: count
      type(c_ptr), value :: rows
      type(c_ptr), value :: columns
      type(c_ptr), value :: values
    end subroutine

    subroutine c_mtn_matrix_add_by_id(matrix, count, rows, columns, values) bind(C, &
        name="mtn_matrix_add_by_id")
      import
      type(c_ptr), value :: matrix
      integer(c_int64_t), value :: count
      type(c_ptr), value :: rows
      type(c_ptr), value :: columns
      type(c_ptr), value :: values
    end subroutine

    subroutine c_mtn_matrix_constrain(matrix, fixed, x, b) bind(C, name="mtn_matrix_constrain")
      import
      type(c_ptr), value :: matrix
      type(c_ptr), value :: fixed
      type(c_ptr), value :: x
      type(c_ptr), value :: b
    end subroutine

    subroutine c_mtn_matrix_confine(matrix, projectors, weight) bind(C, name="mtn_matrix_confine")
      import
      type(c_ptr), value :: matrix
      type(c_ptr), value :: projectors
      real(c_double), value :: weight
    end subroutine

    function c_mtn_matrix_operator(matrix) result(res) bind(C, name="mtn_matrix_operator")
      import
      type(c_ptr), value :: matrix
      type(c_ptr) :: res
    end function

    function c_mtn_matrix_preconditioner(matrix, desc) result(res) bind(C, &
        name="mtn_matrix_preconditioner")
      import
      type(c_ptr), value :: matrix
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    function c_mtn_solver_create(matrix, desc) result(res) bind(C, name="mtn_solver_create")
      import
      type(c_ptr), value :: matrix
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    function c_mtn_grid_loop(grid, kernel, user) result(res) bind(C, name="mtn_grid_loop")
      import
      type(c_ptr), value :: grid
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      type(c_ptr) :: res
    end function

    function c_mtn_layout_loop(layout, kernel, user) result(res) bind(C, name="mtn_layout_loop")
      import
      type(c_ptr), value :: layout
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      type(c_ptr) :: res
    end function

    subroutine c_mtn_loop_destroy(loop) bind(C, name="mtn_loop_destroy")
      import
      type(c_ptr), value :: loop
    end subroutine

    subroutine c_mtn_loop_reads(loop, field) bind(C, name="mtn_loop_reads")
      import
      type(c_ptr), value :: loop
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_loop_reads_pointwise(loop, field) bind(C, name="mtn_loop_reads_pointwise")
      import
      type(c_ptr), value :: loop
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_loop_writes(loop, field) bind(C, name="mtn_loop_writes")
      import
      type(c_ptr), value :: loop
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_loop_updates(loop, field) bind(C, name="mtn_loop_updates")
      import
      type(c_ptr), value :: loop
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_loop_updates_pointwise(loop, field) bind(C, &
        name="mtn_loop_updates_pointwise")
      import
      type(c_ptr), value :: loop
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_loop_rotates(loop, field, old) bind(C, name="mtn_loop_rotates")
      import
      type(c_ptr), value :: loop
      type(c_ptr), value :: field
      type(c_ptr), value :: old
    end subroutine

    function c_mtn_loop_uses(loop, count, declarations) result(res) bind(C, name="mtn_loop_uses")
      import
      type(c_ptr), value :: loop
      integer(c_int), value :: count
      type(c_ptr), value :: declarations
      type(c_ptr) :: res
    end function

    function c_mtn_loop_reduces(loop, op) result(res) bind(C, name="mtn_loop_reduces")
      import
      type(c_ptr), value :: loop
      integer(c_int), value :: op
      integer(c_int) :: res
    end function

    function c_mtn_loop_integrates(loop) result(res) bind(C, name="mtn_loop_integrates")
      import
      type(c_ptr), value :: loop
      integer(c_int) :: res
    end function

    subroutine c_mtn_loop_only(loop, mask) bind(C, name="mtn_loop_only")
      import
      type(c_ptr), value :: loop
      type(c_ptr), value :: mask
    end subroutine

    subroutine c_mtn_loop_iterate(loop, steps) bind(C, name="mtn_loop_iterate")
      import
      type(c_ptr), value :: loop
      integer(c_int64_t), value :: steps
    end subroutine

    function c_mtn_loop_result(loop, reduction) result(res) bind(C, name="mtn_loop_result")
      import
      type(c_ptr), value :: loop
      integer(c_int), value :: reduction
      real(c_double) :: res
    end function

    function c_mtn_loop_evaluate(loop, op) result(res) bind(C, name="mtn_loop_evaluate")
      import
      type(c_ptr), value :: loop
      integer(c_int), value :: op
      real(c_double) :: res
    end function

    function c_mtn_loop_operator(loop) result(res) bind(C, name="mtn_loop_operator")
      import
      type(c_ptr), value :: loop
      type(c_ptr) :: res
    end function

    function c_mtn_loop_matrix(loop) result(res) bind(C, name="mtn_loop_matrix")
      import
      type(c_ptr), value :: loop
      type(c_ptr) :: res
    end function

    function c_mtn_loop_solver(loop, desc) result(res) bind(C, name="mtn_loop_solver")
      import
      type(c_ptr), value :: loop
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    function c_mtn_adaptive_create(ctx, coarsest, desc) result(res) bind(C, &
        name="mtn_adaptive_create")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: coarsest
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_adaptive_destroy(grid) bind(C, name="mtn_adaptive_destroy")
      import
      type(c_ptr), value :: grid
    end subroutine

    function c_mtn_adaptive_field(grid, name) result(res) bind(C, name="mtn_adaptive_field")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: name
      type(c_ptr) :: res
    end function

    function c_mtn_adaptive_field_create(grid, desc) result(res) bind(C, &
        name="mtn_adaptive_field_create")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_adaptive_fill(grid, field, value, user) bind(C, name="mtn_adaptive_fill")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: field
      type(c_funptr), value :: value
      type(c_ptr), value :: user
    end subroutine

    subroutine c_mtn_adaptive_fill_components(grid, field, values, user) bind(C, &
        name="mtn_adaptive_fill_components")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: field
      type(c_funptr), value :: values
      type(c_ptr), value :: user
    end subroutine

    function c_mtn_adaptive_integral(grid, field, component) result(res) bind(C, &
        name="mtn_adaptive_integral")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: field
      integer(c_int), value :: component
      real(c_double) :: res
    end function

    subroutine c_mtn_adaptive_sample(to, from) bind(C, name="mtn_adaptive_sample")
      import
      type(c_ptr), value :: to
      type(c_ptr), value :: from
    end subroutine

    function c_mtn_adaptive_loop(grid, kernel, user) result(res) bind(C, name="mtn_adaptive_loop")
      import
      type(c_ptr), value :: grid
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      type(c_ptr) :: res
    end function

    function c_mtn_adaptive_flux_loop(grid, kernel, user) result(res) bind(C, &
        name="mtn_adaptive_flux_loop")
      import
      type(c_ptr), value :: grid
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      type(c_ptr) :: res
    end function

    function c_mtn_adaptive_regrid(grid, tags) result(res) bind(C, name="mtn_adaptive_regrid")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: tags
      logical(c_bool) :: res
    end function

    function c_mtn_adaptive_refine(grid, tags) result(res) bind(C, name="mtn_adaptive_refine")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: tags
      logical(c_bool) :: res
    end function

    function c_mtn_adaptive_gradient_tags(grid, field, component, absolute, relative) result(res) &
        bind(C, name="mtn_adaptive_gradient_tags")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: field
      integer(c_int), value :: component
      real(c_double), value :: absolute
      real(c_double), value :: relative
      type(c_ptr) :: res
    end function

    function c_mtn_adaptive_cells(grid) result(res) bind(C, name="mtn_adaptive_cells")
      import
      type(c_ptr), value :: grid
      integer(c_int64_t) :: res
    end function

    function c_mtn_adaptive_block_count(grid) result(res) bind(C, name="mtn_adaptive_block_count")
      import
      type(c_ptr), value :: grid
      integer(c_int64_t) :: res
    end function

    function c_mtn_adaptive_block(grid, block) result(res) bind(C, name="mtn_adaptive_block")
      import
      type(c_ptr), value :: grid
      integer(c_int64_t), value :: block
      type(mtn_box) :: res
    end function

    subroutine c_mtn_adaptive_move(grid, owners) bind(C, name="mtn_adaptive_move")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: owners
    end subroutine

    function c_mtn_adaptive_imbalance(grid) result(res) bind(C, name="mtn_adaptive_imbalance")
      import
      type(c_ptr), value :: grid
      real(c_double) :: res
    end function

    subroutine c_mtn_adaptive_report(grid) bind(C, name="mtn_adaptive_report")
      import
      type(c_ptr), value :: grid
    end subroutine

    subroutine c_mtn_tally_start(tally, op) bind(C, name="mtn_tally_start")
      import
      type(c_ptr), value :: tally
      integer(c_int), value :: op
    end subroutine

    subroutine c_mtn_tally_add(tally, count, terms) bind(C, name="mtn_tally_add")
      import
      type(c_ptr), value :: tally
      integer(c_int64_t), value :: count
      type(c_ptr), value :: terms
    end subroutine

    subroutine c_mtn_tally_add_products(tally, count, x, y) bind(C, name="mtn_tally_add_products")
      import
      type(c_ptr), value :: tally
      integer(c_int64_t), value :: count
      type(c_ptr), value :: x
      type(c_ptr), value :: y
    end subroutine

    subroutine c_mtn_tally_merge(tally, other) bind(C, name="mtn_tally_merge")
      import
      type(c_ptr), value :: tally
      type(c_ptr), value :: other
    end subroutine

    function c_mtn_tally_value(tally) result(res) bind(C, name="mtn_tally_value")
      import
      type(c_ptr), value :: tally
      real(c_double) :: res
    end function

    subroutine c_mtn_tally_reduce(ctx, count, tallies, values) bind(C, name="mtn_tally_reduce")
      import
      type(c_ptr), value :: ctx
      integer(c_int), value :: count
      type(c_ptr), value :: tallies
      type(c_ptr), value :: values
    end subroutine

    function c_mtn_tallies_create(ctx, count, op) result(res) bind(C, name="mtn_tallies_create")
      import
      type(c_ptr), value :: ctx
      integer(c_int), value :: count
      integer(c_int), value :: op
      type(c_ptr) :: res
    end function

    subroutine c_mtn_tallies_destroy(set) bind(C, name="mtn_tallies_destroy")
      import
      type(c_ptr), value :: set
    end subroutine

    function c_mtn_tallies_of(set, thread) result(res) bind(C, name="mtn_tallies_of")
      import
      type(c_ptr), value :: set
      integer(c_int), value :: thread
      type(c_ptr) :: res
    end function

    subroutine c_mtn_tallies_reduce(set, values) bind(C, name="mtn_tallies_reduce")
      import
      type(c_ptr), value :: set
      type(c_ptr), value :: values
    end subroutine

    function c_mtn_layout_create(ctx, owned, owned_ids, ghosts, ghost_ids) result(res) bind(C, &
        name="mtn_layout_create")
      import
      type(c_ptr), value :: ctx
      integer(c_int64_t), value :: owned
      type(c_ptr), value :: owned_ids
      integer(c_int64_t), value :: ghosts
      type(c_ptr), value :: ghost_ids
      type(c_ptr) :: res
    end function

    subroutine c_mtn_layout_destroy(layout) bind(C, name="mtn_layout_destroy")
      import
      type(c_ptr), value :: layout
    end subroutine

    function c_mtn_layout_owned(layout) result(res) bind(C, name="mtn_layout_owned")
      import
      type(c_ptr), value :: layout
      integer(c_int64_t) :: res
    end function

    function c_mtn_layout_slots(layout) result(res) bind(C, name="mtn_layout_slots")
      import
      type(c_ptr), value :: layout
      integer(c_int64_t) :: res
    end function

    function c_mtn_layout_total(layout) result(res) bind(C, name="mtn_layout_total")
      import
      type(c_ptr), value :: layout
      integer(c_int64_t) :: res
    end function

    function c_mtn_layout_id(layout, slot) result(res) bind(C, name="mtn_layout_id")
      import
      type(c_ptr), value :: layout
      integer(c_int64_t), value :: slot
      integer(c_int64_t) :: res
    end function

    function c_mtn_layout_span_count(layout) result(res) bind(C, name="mtn_layout_span_count")
      import
      type(c_ptr), value :: layout
      integer(c_int64_t) :: res
    end function

    function c_mtn_layout_span(layout, index) result(res) bind(C, name="mtn_layout_span")
      import
      type(c_ptr), value :: layout
      integer(c_int64_t), value :: index
      type(mtn_span) :: res
    end function

    subroutine c_mtn_layout_migrate(layout, owners) bind(C, name="mtn_layout_migrate")
      import
      type(c_ptr), value :: layout
      type(c_ptr), value :: owners
    end subroutine

    function c_mtn_layout_plan(layout) result(res) bind(C, name="mtn_layout_plan")
      import
      type(c_ptr), value :: layout
      type(c_ptr) :: res
    end function

    function c_mtn_field_create(layout, name, type, components) result(res) bind(C, &
        name="mtn_field_create")
      import
      type(c_ptr), value :: layout
      type(c_ptr), value :: name
      integer(c_int), value :: type
      integer(c_int), value :: components
      type(c_ptr) :: res
    end function

    subroutine c_mtn_field_destroy(field) bind(C, name="mtn_field_destroy")
      import
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_field_name_components(field, names) bind(C, name="mtn_field_name_components")
      import
      type(c_ptr), value :: field
      type(c_ptr), value :: names
    end subroutine

    function c_mtn_field_layout(field) result(res) bind(C, name="mtn_field_layout")
      import
      type(c_ptr), value :: field
      type(c_ptr) :: res
    end function

    function c_mtn_field_name(field) result(res) bind(C, name="mtn_field_name")
      import
      type(c_ptr), value :: field
      type(c_ptr) :: res
    end function

    function c_mtn_field_type(field) result(res) bind(C, name="mtn_field_type")
      import
      type(c_ptr), value :: field
      integer(c_int) :: res
    end function

    function c_mtn_field_components(field) result(res) bind(C, name="mtn_field_components")
      import
      type(c_ptr), value :: field
      integer(c_int) :: res
    end function

    function c_mtn_field_component_names(field) result(res) bind(C, &
        name="mtn_field_component_names")
      import
      type(c_ptr), value :: field
      type(c_ptr) :: res
    end function

    function c_mtn_field_view(field) result(res) bind(C, name="mtn_field_view")
      import
      type(c_ptr), value :: field
      type(c_ptr) :: res
    end function

    function c_mtn_field_edit(field) result(res) bind(C, name="mtn_field_edit")
      import
      type(c_ptr), value :: field
      type(c_ptr) :: res
    end function

    function c_mtn_field_data(field) result(res) bind(C, name="mtn_field_data")
      import
      type(c_ptr), value :: field
      type(c_ptr) :: res
    end function

    subroutine c_mtn_field_update_ghosts(field) bind(C, name="mtn_field_update_ghosts")
      import
      type(c_ptr), value :: field
    end subroutine

    function c_mtn_field_sum(field) result(res) bind(C, name="mtn_field_sum")
      import
      type(c_ptr), value :: field
      real(c_double) :: res
    end function

    function c_mtn_field_min(field) result(res) bind(C, name="mtn_field_min")
      import
      type(c_ptr), value :: field
      real(c_double) :: res
    end function

    function c_mtn_field_max(field) result(res) bind(C, name="mtn_field_max")
      import
      type(c_ptr), value :: field
      real(c_double) :: res
    end function

    function c_mtn_field_dot(x, y) result(res) bind(C, name="mtn_field_dot")
      import
      type(c_ptr), value :: x
      type(c_ptr), value :: y
      real(c_double) :: res
    end function

    subroutine c_mtn_field_tally(x, y, tally) bind(C, name="mtn_field_tally")
      import
      type(c_ptr), value :: x
      type(c_ptr), value :: y
      type(c_ptr), value :: tally
    end subroutine

    function c_mtn_field_digest(count, fields) result(res) bind(C, name="mtn_field_digest")
      import
      integer(c_int), value :: count
      type(c_ptr), value :: fields
      integer(c_int64_t) :: res
    end function

    subroutine c_mtn_field_fill(x, value) bind(C, name="mtn_field_fill")
      import
      type(c_ptr), value :: x
      real(c_double), value :: value
    end subroutine

    subroutine c_mtn_field_copy(to, from) bind(C, name="mtn_field_copy")
      import
      type(c_ptr), value :: to
      type(c_ptr), value :: from
    end subroutine

    subroutine c_mtn_field_scale(x, a) bind(C, name="mtn_field_scale")
      import
      type(c_ptr), value :: x
      real(c_double), value :: a
    end subroutine

    subroutine c_mtn_field_axpby(y, a, x, b) bind(C, name="mtn_field_axpby")
      import
      type(c_ptr), value :: y
      real(c_double), value :: a
      type(c_ptr), value :: x
      real(c_double), value :: b
    end subroutine

    subroutine c_mtn_field_multiply(z, x, y) bind(C, name="mtn_field_multiply")
      import
      type(c_ptr), value :: z
      type(c_ptr), value :: x
      type(c_ptr), value :: y
    end subroutine

    subroutine c_mtn_field_divide(z, x, y) bind(C, name="mtn_field_divide")
      import
      type(c_ptr), value :: z
      type(c_ptr), value :: x
      type(c_ptr), value :: y
    end subroutine

    function c_mtn_field_norm(x, kind) result(res) bind(C, name="mtn_field_norm")
      import
      type(c_ptr), value :: x
      integer(c_int), value :: kind
      real(c_double) :: res
    end function

    subroutine c_mtn_field_bounds(x, low, high) bind(C, name="mtn_field_bounds")
      import
      type(c_ptr), value :: x
      type(c_ptr), value :: low
      type(c_ptr), value :: high
    end subroutine

    subroutine c_mtn_field_extrema(x, component, least, greatest) bind(C, &
        name="mtn_field_extrema")
      import
      type(c_ptr), value :: x
      integer(c_int), value :: component
      type(c_ptr), value :: least
      type(c_ptr), value :: greatest
    end subroutine

    function c_mtn_shape_nodes(shape) result(res) bind(C, name="mtn_shape_nodes")
      import
      integer(c_int), value :: shape
      integer(c_int) :: res
    end function

    function c_mtn_shape_dimension(shape) result(res) bind(C, name="mtn_shape_dimension")
      import
      integer(c_int), value :: shape
      integer(c_int) :: res
    end function

    function c_mtn_shape_name(shape) result(res) bind(C, name="mtn_shape_name")
      import
      integer(c_int), value :: shape
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_create(ctx, desc) result(res) bind(C, name="mtn_mesh_create")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_mesh_destroy(mesh) bind(C, name="mtn_mesh_destroy")
      import
      type(c_ptr), value :: mesh
    end subroutine

    function c_mtn_mesh_refine(mesh, times) result(res) bind(C, name="mtn_mesh_refine")
      import
      type(c_ptr), value :: mesh
      integer(c_int64_t), value :: times
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_raise_order(mesh) result(res) bind(C, name="mtn_mesh_raise_order")
      import
      type(c_ptr), value :: mesh
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_order(mesh) result(res) bind(C, name="mtn_mesh_order")
      import
      type(c_ptr), value :: mesh
      integer(c_int) :: res
    end function

    subroutine c_mtn_mesh_move(mesh, owners) bind(C, name="mtn_mesh_move")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: owners
    end subroutine

    function c_mtn_mesh_dimension(mesh) result(res) bind(C, name="mtn_mesh_dimension")
      import
      type(c_ptr), value :: mesh
      integer(c_int) :: res
    end function

    function c_mtn_mesh_nodes(mesh) result(res) bind(C, name="mtn_mesh_nodes")
      import
      type(c_ptr), value :: mesh
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_elements(mesh, dimension) result(res) bind(C, name="mtn_mesh_elements")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: dimension
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_coordinates(mesh) result(res) bind(C, name="mtn_mesh_coordinates")
      import
      type(c_ptr), value :: mesh
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_element(mesh, dimension, slot, nodes) result(res) bind(C, &
        name="mtn_mesh_element")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: dimension
      integer(c_int64_t), value :: slot
      type(c_ptr), value :: nodes
      integer(c_int) :: res
    end function

    function c_mtn_mesh_element_tag(mesh, dimension, slot) result(res) bind(C, &
        name="mtn_mesh_element_tag")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: dimension
      integer(c_int64_t), value :: slot
      integer(c_int64_t) :: res
    end function

    function c_mtn_mesh_node_tag(mesh, slot) result(res) bind(C, name="mtn_mesh_node_tag")
      import
      type(c_ptr), value :: mesh
      integer(c_int64_t), value :: slot
      integer(c_int64_t) :: res
    end function

    function c_mtn_mesh_group_count(mesh) result(res) bind(C, name="mtn_mesh_group_count")
      import
      type(c_ptr), value :: mesh
      integer(c_int) :: res
    end function

    function c_mtn_mesh_group(mesh, group) result(res) bind(C, name="mtn_mesh_group")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: group
      type(c_mtn_group) :: res
    end function

    function c_mtn_mesh_element_group(mesh, dimension, slot, which) result(res) bind(C, &
        name="mtn_mesh_element_group")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: dimension
      integer(c_int64_t), value :: slot
      integer(c_int), value :: which
      integer(c_int) :: res
    end function

    function c_mtn_mesh_in_group(mesh, group, slot) result(res) bind(C, name="mtn_mesh_in_group")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: group
      integer(c_int64_t), value :: slot
      logical(c_bool) :: res
    end function

    function c_mtn_mesh_outer_boundary(mesh) result(res) bind(C, name="mtn_mesh_outer_boundary")
      import
      type(c_ptr), value :: mesh
      integer(c_int) :: res
    end function

    function c_mtn_mesh_bodies(mesh, body) result(res) bind(C, name="mtn_mesh_bodies")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: body
      integer(c_int64_t) :: res
    end function

    function c_mtn_mesh_parts(mesh, part) result(res) bind(C, name="mtn_mesh_parts")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: part
      integer(c_int64_t) :: res
    end function

    subroutine c_mtn_connected_components(count, edges, ends, labels) bind(C, &
        name="mtn_connected_components")
      import
      integer(c_int32_t), value :: count
      integer(c_int64_t), value :: edges
      type(c_ptr), value :: ends
      type(c_ptr), value :: labels
    end subroutine

    function c_mtn_mesh_touching(mesh, labels, count) result(res) bind(C, &
        name="mtn_mesh_touching")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: labels
      type(c_ptr), value :: count
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_matrix(mesh, components) result(res) bind(C, name="mtn_mesh_matrix")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: components
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_element_loop(mesh, dimension, kernel, user) result(res) bind(C, &
        name="mtn_mesh_element_loop")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: dimension
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      type(c_ptr) :: res
    end function

    subroutine c_mtn_loop_assembles(loop, matrix, vector) bind(C, name="mtn_loop_assembles")
      import
      type(c_ptr), value :: loop
      type(c_ptr), value :: matrix
      type(c_ptr), value :: vector
    end subroutine

    subroutine c_mtn_mesh_assemble(mesh, dimension, kernel, user, count, reads, matrix, vector) &
        bind(C, name="mtn_mesh_assemble")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: dimension
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      integer(c_int), value :: count
      type(c_ptr), value :: reads
      type(c_ptr), value :: matrix
      type(c_ptr), value :: vector
    end subroutine

    subroutine c_mtn_mesh_add_faces(mesh, layers) bind(C, name="mtn_mesh_add_faces")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: layers
    end subroutine

    function c_mtn_mesh_cell_loop(mesh, kernel, user) result(res) bind(C, &
        name="mtn_mesh_cell_loop")
      import
      type(c_ptr), value :: mesh
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      type(c_ptr) :: res
    end function

    subroutine c_mtn_mesh_for_cells(mesh, kernel, user, count, reads) bind(C, &
        name="mtn_mesh_for_cells")
      import
      type(c_ptr), value :: mesh
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      integer(c_int), value :: count
      type(c_ptr), value :: reads
    end subroutine

    function c_mtn_team_broadcast(team, data, count, type, root) result(res) bind(C, &
        name="mtn_team_broadcast")
      import
      type(c_ptr), value :: team
      type(c_ptr), value :: data
      integer(c_int64_t), value :: count
      integer(c_int), value :: type
      integer(c_int), value :: root
      logical(c_bool) :: res
    end function

    function c_mtn_team_reduce(team, mine, result, count, type, op, root) result(res) bind(C, &
        name="mtn_team_reduce")
      import
      type(c_ptr), value :: team
      type(c_ptr), value :: mine
      type(c_ptr), value :: result
      integer(c_int64_t), value :: count
      integer(c_int), value :: type
      integer(c_int), value :: op
      integer(c_int), value :: root
      logical(c_bool) :: res
    end function

    function c_mtn_team_allreduce(team, mine, result, count, type, op) result(res) bind(C, &
        name="mtn_team_allreduce")
      import
      type(c_ptr), value :: team
      type(c_ptr), value :: mine
      type(c_ptr), value :: result
      integer(c_int64_t), value :: count
      integer(c_int), value :: type
      integer(c_int), value :: op
      logical(c_bool) :: res
    end function

    function c_mtn_team_gather(team, mine, count, all, counts, type, root) result(res) bind(C, &
        name="mtn_team_gather")
      import
      type(c_ptr), value :: team
      type(c_ptr), value :: mine
      integer(c_int64_t), value :: count
      type(c_ptr), value :: all
      type(c_ptr), value :: counts
      integer(c_int), value :: type
      integer(c_int), value :: root
      logical(c_bool) :: res
    end function

    function c_mtn_team_allgather(team, mine, count, all, counts, type) result(res) bind(C, &
        name="mtn_team_allgather")
      import
      type(c_ptr), value :: team
      type(c_ptr), value :: mine
      integer(c_int64_t), value :: count
      type(c_ptr), value :: all
      type(c_ptr), value :: counts
      integer(c_int), value :: type
      logical(c_bool) :: res
    end function

    function c_mtn_team_scatter(team, all, counts, mine, count, type, root) result(res) bind(C, &
        name="mtn_team_scatter")
      import
      type(c_ptr), value :: team
      type(c_ptr), value :: all
      type(c_ptr), value :: counts
      type(c_ptr), value :: mine
      integer(c_int64_t), value :: count
      integer(c_int), value :: type
      integer(c_int), value :: root
      logical(c_bool) :: res
    end function

    function c_mtn_team_alltoall(team, sent, sent_counts, received, received_counts, type) &
        result(res) bind(C, name="mtn_team_alltoall")
      import
      type(c_ptr), value :: team
      type(c_ptr), value :: sent
      type(c_ptr), value :: sent_counts
      type(c_ptr), value :: received
      type(c_ptr), value :: received_counts
      integer(c_int), value :: type
      logical(c_bool) :: res
    end function

    function c_mtn_start(argc, argv) result(res) bind(C, name="mtn_start")
      import
      type(c_ptr), value :: argc
      type(c_ptr), value :: argv
      type(c_ptr) :: res
    end function

    function c_mtn_start_program(argc, argv, program) result(res) bind(C, &
        name="mtn_start_program")
      import
      type(c_ptr), value :: argc
      type(c_ptr), value :: argv
      type(c_ptr), value :: program
      type(c_ptr) :: res
    end function

    function c_mtn_finish(ctx) result(res) bind(C, name="mtn_finish")
      import
      type(c_ptr), value :: ctx
      integer(c_int) :: res
    end function

    function c_mtn_version() result(res) bind(C, name="mtn_version")
      import
      type(c_ptr) :: res
    end function

    function c_mtn_rank(ctx) result(res) bind(C, name="mtn_rank")
      import
      type(c_ptr), value :: ctx
      integer(c_int) :: res
    end function

    function c_mtn_ranks(ctx) result(res) bind(C, name="mtn_ranks")
      import
      type(c_ptr), value :: ctx
      integer(c_int) :: res
    end function

    function c_mtn_threads(ctx) result(res) bind(C, name="mtn_threads")
      import
      type(c_ptr), value :: ctx
      integer(c_int) :: res
    end function

    function c_mtn_vector_bits(ctx) result(res) bind(C, name="mtn_vector_bits")
      import
      type(c_ptr), value :: ctx
      integer(c_int) :: res
    end function

    subroutine c_mtn_fail_text(ctx, status, text) bind(C, name="mtn_fail_text")
      import
      type(c_ptr), value :: ctx
      integer(c_int), value :: status
      type(c_ptr), value :: text
    end subroutine

    subroutine c_mtn_kernel_fail(text) bind(C, name="mtn_kernel_fail")
      import
      type(c_ptr), value :: text
    end subroutine

    function c_mtn_ok(ctx) result(res) bind(C, name="mtn_ok")
      import
      type(c_ptr), value :: ctx
      logical(c_bool) :: res
    end function

    function c_mtn_agree(ctx) result(res) bind(C, name="mtn_agree")
      import
      type(c_ptr), value :: ctx
      logical(c_bool) :: res
    end function

    function c_mtn_error_message(ctx) result(res) bind(C, name="mtn_error_message")
      import
      type(c_ptr), value :: ctx
      type(c_ptr) :: res
    end function

    function c_mtn_error_clear(ctx) result(res) bind(C, name="mtn_error_clear")
      import
      type(c_ptr), value :: ctx
      logical(c_bool) :: res
    end function

    subroutine c_mtn_note_text(ctx, text) bind(C, name="mtn_note_text")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: text
    end subroutine

    subroutine c_mtn_warn_text(ctx, text) bind(C, name="mtn_warn_text")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: text
    end subroutine

    function c_mtn_alloc(ctx, count, size) result(res) bind(C, name="mtn_alloc")
      import
      type(c_ptr), value :: ctx
      integer(c_int64_t), value :: count
      integer(c_size_t), value :: size
      type(c_ptr) :: res
    end function

    subroutine c_mtn_free(ctx, memory) bind(C, name="mtn_free")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: memory
    end subroutine

    subroutine c_mtn_parallel_for(ctx, count, grain, kernel, user) bind(C, &
        name="mtn_parallel_for")
      import
      type(c_ptr), value :: ctx
      integer(c_int64_t), value :: count
      integer(c_int64_t), value :: grain
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
    end subroutine

    function c_mtn_dense_create(ctx, desc) result(res) bind(C, name="mtn_dense_create")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_dense_destroy(matrix) bind(C, name="mtn_dense_destroy")
      import
      type(c_ptr), value :: matrix
    end subroutine

    function c_mtn_dense_rows(matrix) result(res) bind(C, name="mtn_dense_rows")
      import
      type(c_ptr), value :: matrix
      integer(c_int64_t) :: res
    end function

    function c_mtn_dense_columns(matrix) result(res) bind(C, name="mtn_dense_columns")
      import
      type(c_ptr), value :: matrix
      integer(c_int64_t) :: res
    end function

    function c_mtn_dense_field(matrix) result(res) bind(C, name="mtn_dense_field")
      import
      type(c_ptr), value :: matrix
      type(c_ptr) :: res
    end function

    subroutine c_mtn_dense_for_tiles(matrix, kernel, user) bind(C, name="mtn_dense_for_tiles")
      import
      type(c_ptr), value :: matrix
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
    end subroutine

    subroutine c_mtn_dense_multiply(c, a, b, desc) bind(C, name="mtn_dense_multiply")
      import
      type(c_ptr), value :: c
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr), value :: desc
    end subroutine

    function c_mtn_dense_check_memory(ctx, c, inner, desc) result(res) bind(C, &
        name="mtn_dense_check_memory")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: c
      integer(c_int64_t), value :: inner
      type(c_ptr), value :: desc
      integer(c_int64_t) :: res
    end function

    subroutine c_mtn_dense_apply(matrix, transpose, x, y) bind(C, name="mtn_dense_apply")
      import
      type(c_ptr), value :: matrix
      logical(c_bool), value :: transpose
      type(c_ptr), value :: x
      type(c_ptr), value :: y
    end subroutine

    function c_mtn_eigen_solve(a, b, count, values, vectors, desc) result(res) bind(C, &
        name="mtn_eigen_solve")
      import
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      integer(c_int), value :: count
      type(c_ptr), value :: values
      type(c_ptr), value :: vectors
      type(c_ptr), value :: desc
      integer(c_int) :: res
    end function

    function c_mtn_shape_reference(shape) result(res) bind(C, name="mtn_shape_reference")
      import
      integer(c_int), value :: shape
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_rule(mesh, shape, degree) result(res) bind(C, name="mtn_mesh_rule")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: shape
      integer(c_int), value :: degree
      type(mtn_rule) :: res
    end function

    subroutine c_mtn_reference_sample(reference, sample) bind(C, name="mtn_reference_sample")
      import
      type(c_ptr), value :: reference
      type(c_ptr), value :: sample
    end subroutine

    function c_mtn_batch_element(batch, position) result(res) bind(C, name="mtn_batch_element")
      import
      type(c_ptr), value :: batch
      integer(c_int64_t), value :: position
      type(mtn_element) :: res
    end function

    function c_mtn_mesh_element_at(mesh, dimension, slot, room) result(res) bind(C, &
        name="mtn_mesh_element_at")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: dimension
      integer(c_int64_t), value :: slot
      type(c_ptr), value :: room
      type(mtn_element) :: res
    end function

    function c_mtn_element_frame(element, sample) result(res) bind(C, name="mtn_element_frame")
      import
      type(c_ptr), value :: element
      type(c_ptr), value :: sample
      type(mtn_frame) :: res
    end function

    subroutine c_mtn_element_position(element, sample, position) bind(C, &
        name="mtn_element_position")
      import
      type(c_ptr), value :: element
      type(c_ptr), value :: sample
      type(c_ptr), value :: position
    end subroutine

    subroutine c_mtn_element_gradients(element, rule, weights, gradients) bind(C, &
        name="mtn_element_gradients")
      import
      type(c_ptr), value :: element
      type(c_ptr), value :: rule
      type(c_ptr), value :: weights
      type(c_ptr), value :: gradients
    end subroutine

    subroutine c_mtn_element_interpolate(element, sample, field, components, values) bind(C, &
        name="mtn_element_interpolate")
      import
      type(c_ptr), value :: element
      type(c_ptr), value :: sample
      type(c_ptr), value :: field
      integer(c_int), value :: components
      type(c_ptr), value :: values
    end subroutine

    subroutine c_mtn_element_slopes(element, rule, field, components, slopes) bind(C, &
        name="mtn_element_slopes")
      import
      type(c_ptr), value :: element
      type(c_ptr), value :: rule
      type(c_ptr), value :: field
      integer(c_int), value :: components
      type(c_ptr), value :: slopes
    end subroutine

    function c_mtn_element_polynomials(element, degree, rule, weights) result(res) bind(C, &
        name="mtn_element_polynomials")
      import
      type(c_ptr), value :: element
      integer(c_int), value :: degree
      type(c_ptr), value :: rule
      type(c_ptr), value :: weights
      type(mtn_polynomials) :: res
    end function

    subroutine c_mtn_polynomials_at(polynomials, element, sample, values) bind(C, &
        name="mtn_polynomials_at")
      import
      type(c_ptr), value :: polynomials
      type(c_ptr), value :: element
      type(c_ptr), value :: sample
      type(c_ptr), value :: values
    end subroutine

    function c_mtn_quadrature_first(batch, degree) result(res) bind(C, &
        name="mtn_quadrature_first")
      import
      type(c_ptr), value :: batch
      integer(c_int), value :: degree
      type(c_ptr) :: res
    end function

    function c_mtn_quadrature_next(at) result(res) bind(C, name="mtn_quadrature_next")
      import
      type(c_ptr), value :: at
      type(c_ptr) :: res
    end function

    function c_mtn_quadrature_first_of(batch, desc) result(res) bind(C, &
        name="mtn_quadrature_first_of")
      import
      type(c_ptr), value :: batch
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    function c_mtn_shape_gradients(at) result(res) bind(C, name="mtn_shape_gradients")
      import
      type(c_ptr), value :: at
      type(c_ptr) :: res
    end function

    function c_mtn_value_at(at, input, component) result(res) bind(C, name="mtn_value_at")
      import
      type(c_ptr), value :: at
      integer(c_int), value :: input
      integer(c_int), value :: component
      type(c_ptr) :: res
    end function

    function c_mtn_gradient_at(at, input, component) result(res) bind(C, name="mtn_gradient_at")
      import
      type(c_ptr), value :: at
      integer(c_int), value :: input
      integer(c_int), value :: component
      type(c_ptr) :: res
    end function

    function c_mtn_corners_at(at) result(res) bind(C, name="mtn_corners_at")
      import
      type(c_ptr), value :: at
      type(c_ptr) :: res
    end function

    function c_mtn_position_at(at) result(res) bind(C, name="mtn_position_at")
      import
      type(c_ptr), value :: at
      type(c_ptr) :: res
    end function

    function c_mtn_normal_at(at) result(res) bind(C, name="mtn_normal_at")
      import
      type(c_ptr), value :: at
      type(c_ptr) :: res
    end function

    function c_mtn_inverse_jacobian_at(at) result(res) bind(C, name="mtn_inverse_jacobian_at")
      import
      type(c_ptr), value :: at
      type(c_ptr) :: res
    end function

    function c_mtn_integral_at(at, reduction) result(res) bind(C, name="mtn_integral_at")
      import
      type(c_ptr), value :: at
      integer(c_int), value :: reduction
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_group_loop(mesh, group, kernel, user) result(res) bind(C, &
        name="mtn_mesh_group_loop")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: group
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_measure(mesh, group) result(res) bind(C, name="mtn_mesh_measure")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: group
      real(c_double) :: res
    end function

    function c_mtn_mesh_integral(mesh, group, field, component) result(res) bind(C, &
        name="mtn_mesh_integral")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: group
      type(c_ptr), value :: field
      integer(c_int), value :: component
      real(c_double) :: res
    end function

    function c_mtn_mesh_hold(mesh, group, x, desc) result(res) bind(C, name="mtn_mesh_hold")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: group
      type(c_ptr), value :: x
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    function c_mtn_mesh_side_cell(mesh, side) result(res) bind(C, name="mtn_mesh_side_cell")
      import
      type(c_ptr), value :: mesh
      integer(c_int64_t), value :: side
      integer(c_int64_t) :: res
    end function

    function c_mtn_plan_create(ctx, ghosts, slots, owners, owner_slots) result(res) bind(C, &
        name="mtn_plan_create")
      import
      type(c_ptr), value :: ctx
      integer(c_int64_t), value :: ghosts
      type(c_ptr), value :: slots
      type(c_ptr), value :: owners
      type(c_ptr), value :: owner_slots
      type(c_ptr) :: res
    end function

    subroutine c_mtn_plan_destroy(plan) bind(C, name="mtn_plan_destroy")
      import
      type(c_ptr), value :: plan
    end subroutine

    function c_mtn_exchange_create(plan, desc) result(res) bind(C, name="mtn_exchange_create")
      import
      type(c_ptr), value :: plan
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_exchange_destroy(exchange) bind(C, name="mtn_exchange_destroy")
      import
      type(c_ptr), value :: exchange
    end subroutine

    subroutine c_mtn_exchange_begin(exchange, arrays) bind(C, name="mtn_exchange_begin")
      import
      type(c_ptr), value :: exchange
      type(c_ptr), value :: arrays
    end subroutine

    function c_mtn_exchange_test(exchange) result(res) bind(C, name="mtn_exchange_test")
      import
      type(c_ptr), value :: exchange
      logical(c_bool) :: res
    end function

    subroutine c_mtn_exchange_end(exchange) bind(C, name="mtn_exchange_end")
      import
      type(c_ptr), value :: exchange
    end subroutine

    function c_mtn_route(ctx, count, record_size, records, destinations, received) result(res) &
        bind(C, name="mtn_route")
      import
      type(c_ptr), value :: ctx
      integer(c_int64_t), value :: count
      integer(c_size_t), value :: record_size
      type(c_ptr), value :: records
      type(c_ptr), value :: destinations
      type(c_ptr), value :: received
      type(c_ptr) :: res
    end function

    subroutine c_mtn_option_run_controls(ctx) bind(C, name="mtn_option_run_controls")
      import
      type(c_ptr), value :: ctx
    end subroutine

    function c_mtn_option_steps(ctx, fallback) result(res) bind(C, name="mtn_option_steps")
      import
      type(c_ptr), value :: ctx
      integer(c_int64_t), value :: fallback
      integer(c_int64_t) :: res
    end function

    function c_mtn_option_time(ctx, fallback) result(res) bind(C, name="mtn_option_time")
      import
      type(c_ptr), value :: ctx
      real(c_double), value :: fallback
      real(c_double) :: res
    end function

    function c_mtn_run_open(ctx, steps) result(res) bind(C, name="mtn_run_open")
      import
      type(c_ptr), value :: ctx
      integer(c_int64_t), value :: steps
      type(c_ptr) :: res
    end function

    function c_mtn_run_open_timed(ctx, end) result(res) bind(C, name="mtn_run_open_timed")
      import
      type(c_ptr), value :: ctx
      real(c_double), value :: end
      type(c_ptr) :: res
    end function

    function c_mtn_run_default_real(run, option, value) result(res) bind(C, &
        name="mtn_run_default_real")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: option
      real(c_double), value :: value
      real(c_double) :: res
    end function

    function c_mtn_run_default_choice(run, option, choices, value) result(res) bind(C, &
        name="mtn_run_default_choice")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: option
      type(c_ptr), value :: choices
      integer(c_int), value :: value
      integer(c_int) :: res
    end function

    subroutine c_mtn_run_track(run, field) bind(C, name="mtn_run_track")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_run_track_fields(run, count, fields) bind(C, name="mtn_run_track_fields")
      import
      type(c_ptr), value :: run
      integer(c_int), value :: count
      type(c_ptr), value :: fields
    end subroutine

    subroutine c_mtn_run_track_derived(run, field) bind(C, name="mtn_run_track_derived")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_run_keep(run, field) bind(C, name="mtn_run_keep")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_run_keep_real(run, name, value) bind(C, name="mtn_run_keep_real")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: name
      type(c_ptr), value :: value
    end subroutine

    subroutine c_mtn_run_keep_int(run, name, value) bind(C, name="mtn_run_keep_int")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: name
      type(c_ptr), value :: value
    end subroutine

    subroutine c_mtn_run_keep_optional(run, field) bind(C, name="mtn_run_keep_optional")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_run_until(run, name, value, end) bind(C, name="mtn_run_until")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: name
      type(c_ptr), value :: value
      real(c_double), value :: end
    end subroutine

    subroutine c_mtn_run_equal_steps(run, dt) bind(C, name="mtn_run_equal_steps")
      import
      type(c_ptr), value :: run
      real(c_double), value :: dt
    end subroutine

    subroutine c_mtn_run_before_write(run, hook, user) bind(C, name="mtn_run_before_write")
      import
      type(c_ptr), value :: run
      type(c_funptr), value :: hook
      type(c_ptr), value :: user
    end subroutine

    function c_mtn_run_series(run, stem, suffix) result(res) bind(C, name="mtn_run_series")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: stem
      type(c_ptr), value :: suffix
      type(c_ptr) :: res
    end function

    function c_mtn_run_log(run, path, columns) result(res) bind(C, name="mtn_run_log")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: path
      type(c_ptr), value :: columns
      type(c_ptr) :: res
    end function

    function c_mtn_run_next(run) result(res) bind(C, name="mtn_run_next")
      import
      type(c_ptr), value :: run
      integer(c_int64_t) :: res
    end function

    function c_mtn_run_step(run) result(res) bind(C, name="mtn_run_step")
      import
      type(c_ptr), value :: run
      logical(c_bool) :: res
    end function

    function c_mtn_run_advance(run, dt) result(res) bind(C, name="mtn_run_advance")
      import
      type(c_ptr), value :: run
      real(c_double), value :: dt
      real(c_double) :: res
    end function

    function c_mtn_run_fit_step(run, dt) result(res) bind(C, name="mtn_run_fit_step")
      import
      type(c_ptr), value :: run
      real(c_double), value :: dt
      real(c_double) :: res
    end function

    function c_mtn_run_time(run) result(res) bind(C, name="mtn_run_time")
      import
      type(c_ptr), value :: run
      real(c_double) :: res
    end function

    subroutine c_mtn_run_end(run) bind(C, name="mtn_run_end")
      import
      type(c_ptr), value :: run
    end subroutine

    function c_mtn_run_restarted(run) result(res) bind(C, name="mtn_run_restarted")
      import
      type(c_ptr), value :: run
      logical(c_bool) :: res
    end function

    function c_mtn_run_current_step(run) result(res) bind(C, name="mtn_run_current_step")
      import
      type(c_ptr), value :: run
      integer(c_int64_t) :: res
    end function

    function c_mtn_series_path(series) result(res) bind(C, name="mtn_series_path")
      import
      type(c_ptr), value :: series
      type(c_ptr) :: res
    end function

    subroutine c_mtn_log_row(log, count, values) bind(C, name="mtn_log_row")
      import
      type(c_ptr), value :: log
      integer(c_int), value :: count
      type(c_ptr), value :: values
    end subroutine

    function c_mtn_task_result(task, bytes) result(res) bind(C, name="mtn_task_result")
      import
      type(c_ptr), value :: task
      integer(c_int64_t), value :: bytes
      type(c_ptr) :: res
    end function

    function c_mtn_task_entry(task, field) result(res) bind(C, name="mtn_task_entry")
      import
      type(c_ptr), value :: task
      type(c_ptr), value :: field
      type(c_ptr) :: res
    end function

    subroutine c_mtn_task_fail_text(task, text) bind(C, name="mtn_task_fail_text")
      import
      type(c_ptr), value :: task
      type(c_ptr), value :: text
    end subroutine

    subroutine c_mtn_task_serve(task) bind(C, name="mtn_task_serve")
      import
      type(c_ptr), value :: task
    end subroutine

    function c_mtn_farm_create(ctx, desc) result(res) bind(C, name="mtn_farm_create")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_farm_destroy(farm) bind(C, name="mtn_farm_destroy")
      import
      type(c_ptr), value :: farm
    end subroutine

    function c_mtn_farm_field(farm, name, type, components) result(res) bind(C, &
        name="mtn_farm_field")
      import
      type(c_ptr), value :: farm
      type(c_ptr), value :: name
      integer(c_int), value :: type
      integer(c_int), value :: components
      type(c_ptr) :: res
    end function

    subroutine c_mtn_farm_run(farm) bind(C, name="mtn_farm_run")
      import
      type(c_ptr), value :: farm
    end subroutine

    subroutine c_mtn_run_farm(run, farm) bind(C, name="mtn_run_farm")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: farm
    end subroutine

    function c_mtn_farm_sum(farm, index) result(res) bind(C, name="mtn_farm_sum")
      import
      type(c_ptr), value :: farm
      integer(c_int), value :: index
      real(c_double) :: res
    end function

    function c_mtn_fft_create(model, desc) result(res) bind(C, name="mtn_fft_create")
      import
      type(c_ptr), value :: model
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_fft_destroy(fft) bind(C, name="mtn_fft_destroy")
      import
      type(c_ptr), value :: fft
    end subroutine

    function c_mtn_fft_layout(fft) result(res) bind(C, name="mtn_fft_layout")
      import
      type(c_ptr), value :: fft
      type(c_ptr) :: res
    end function

    function c_mtn_fft_field(fft, name) result(res) bind(C, name="mtn_fft_field")
      import
      type(c_ptr), value :: fft
      type(c_ptr), value :: name
      type(c_ptr) :: res
    end function

    subroutine c_mtn_fft_forward(fft, spectrum, field) bind(C, name="mtn_fft_forward")
      import
      type(c_ptr), value :: fft
      type(c_ptr), value :: spectrum
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_fft_backward(fft, field, spectrum) bind(C, name="mtn_fft_backward")
      import
      type(c_ptr), value :: fft
      type(c_ptr), value :: field
      type(c_ptr), value :: spectrum
    end subroutine

    function c_mtn_fft_loop(fft, kernel, user) result(res) bind(C, name="mtn_fft_loop")
      import
      type(c_ptr), value :: fft
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      type(c_ptr) :: res
    end function

    subroutine c_mtn_fft_poisson(fft, f, u, desc) bind(C, name="mtn_fft_poisson")
      import
      type(c_ptr), value :: fft
      type(c_ptr), value :: f
      type(c_ptr), value :: u
      type(c_ptr), value :: desc
    end subroutine

    function c_mtn_mesh_read(ctx, path) result(res) bind(C, name="mtn_mesh_read")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: path
      type(c_ptr) :: res
    end function

    subroutine c_mtn_field_read(name, field) bind(C, name="mtn_field_read")
      import
      type(c_ptr), value :: name
      type(c_ptr), value :: field
    end subroutine

    function c_mtn_mesh_read_result(ctx, path) result(res) bind(C, name="mtn_mesh_read_result")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: path
      type(c_ptr) :: res
    end function

    subroutine c_mtn_field_read_result(path, name, field) bind(C, name="mtn_field_read_result")
      import
      type(c_ptr), value :: path
      type(c_ptr), value :: name
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_output_check(ctx, path) bind(C, name="mtn_output_check")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: path
    end subroutine

    subroutine c_mtn_field_write(path, count, fields) bind(C, name="mtn_field_write")
      import
      type(c_ptr), value :: path
      integer(c_int), value :: count
      type(c_ptr), value :: fields
    end subroutine

    subroutine c_mtn_field_write_result(count, fields) bind(C, name="mtn_field_write_result")
      import
      integer(c_int), value :: count
      type(c_ptr), value :: fields
    end subroutine

    subroutine c_mtn_matrix_write(path, matrix) bind(C, name="mtn_matrix_write")
      import
      type(c_ptr), value :: path
      type(c_ptr), value :: matrix
    end subroutine

    subroutine c_mtn_field_write_column(path, vector) bind(C, name="mtn_field_write_column")
      import
      type(c_ptr), value :: path
      type(c_ptr), value :: vector
    end subroutine

    function c_mtn_particle_file_open(ctx, path, columns) result(res) bind(C, &
        name="mtn_particle_file_open")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: path
      type(c_ptr), value :: columns
      type(c_ptr) :: res
    end function

    subroutine c_mtn_particle_file_close(file) bind(C, name="mtn_particle_file_close")
      import
      type(c_ptr), value :: file
    end subroutine

    function c_mtn_particle_file_count(file) result(res) bind(C, name="mtn_particle_file_count")
      import
      type(c_ptr), value :: file
      integer(c_int64_t) :: res
    end function

    function c_mtn_particle_file_info(file) result(res) bind(C, name="mtn_particle_file_info")
      import
      type(c_ptr), value :: file
      type(c_ptr) :: res
    end function

    subroutine c_mtn_particle_file_read_types(file, types) bind(C, &
        name="mtn_particle_file_read_types")
      import
      type(c_ptr), value :: file
      type(c_ptr), value :: types
    end subroutine

    subroutine c_mtn_particle_file_carry(file, particles) bind(C, name="mtn_particle_file_carry")
      import
      type(c_ptr), value :: file
      type(c_ptr), value :: particles
    end subroutine

    subroutine c_mtn_particle_file_read(file, positions, velocities, masses, labels) bind(C, &
        name="mtn_particle_file_read")
      import
      type(c_ptr), value :: file
      type(c_ptr), value :: positions
      type(c_ptr), value :: velocities
      type(c_ptr), value :: masses
      type(c_ptr), value :: labels
    end subroutine

    subroutine c_mtn_particle_file_columns(file, names, field) bind(C, &
        name="mtn_particle_file_columns")
      import
      type(c_ptr), value :: file
      type(c_ptr), value :: names
      type(c_ptr), value :: field
    end subroutine

    function c_mtn_dense_file_open(ctx, name, transpose) result(res) bind(C, &
        name="mtn_dense_file_open")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      logical(c_bool), value :: transpose
      type(c_ptr) :: res
    end function

    subroutine c_mtn_dense_file_close(file) bind(C, name="mtn_dense_file_close")
      import
      type(c_ptr), value :: file
    end subroutine

    function c_mtn_dense_file_rows(file) result(res) bind(C, name="mtn_dense_file_rows")
      import
      type(c_ptr), value :: file
      integer(c_int64_t) :: res
    end function

    function c_mtn_dense_file_columns(file) result(res) bind(C, name="mtn_dense_file_columns")
      import
      type(c_ptr), value :: file
      integer(c_int64_t) :: res
    end function

    subroutine c_mtn_dense_file_read(file, matrix) bind(C, name="mtn_dense_file_read")
      import
      type(c_ptr), value :: file
      type(c_ptr), value :: matrix
    end subroutine

    function c_mtn_dense_result_open(count, matrices) result(res) bind(C, &
        name="mtn_dense_result_open")
      import
      integer(c_int), value :: count
      type(c_ptr), value :: matrices
      type(c_ptr) :: res
    end function

    subroutine c_mtn_dense_result_write(result) bind(C, name="mtn_dense_result_write")
      import
      type(c_ptr), value :: result
    end subroutine

    subroutine c_mtn_option_newton(ctx, name, desc) bind(C, name="mtn_option_newton")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      type(c_ptr), value :: desc
    end subroutine

    function c_mtn_newton_create(u, desc) result(res) bind(C, name="mtn_newton_create")
      import
      type(c_ptr), value :: u
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_newton_destroy(newton) bind(C, name="mtn_newton_destroy")
      import
      type(c_ptr), value :: newton
    end subroutine

    subroutine c_mtn_newton_add_loop(newton, loop) bind(C, name="mtn_newton_add_loop")
      import
      type(c_ptr), value :: newton
      type(c_ptr), value :: loop
    end subroutine

    subroutine c_mtn_newton_shift(newton, weight, mass, lumped, origin) bind(C, &
        name="mtn_newton_shift")
      import
      type(c_ptr), value :: newton
      real(c_double), value :: weight
      type(c_ptr), value :: mass
      type(c_ptr), value :: lumped
      type(c_ptr), value :: origin
    end subroutine

    function c_mtn_newton_evaluate(newton, r) result(res) bind(C, name="mtn_newton_evaluate")
      import
      type(c_ptr), value :: newton
      type(c_ptr), value :: r
      logical(c_bool) :: res
    end function

    subroutine c_mtn_kernel_out_of_range(text) bind(C, name="mtn_kernel_out_of_range")
      import
      type(c_ptr), value :: text
    end subroutine

    function c_mtn_newton_solve(newton) result(res) bind(C, name="mtn_newton_solve")
      import
      type(c_ptr), value :: newton
      logical(c_bool) :: res
    end function

    function c_mtn_newton_step(newton) result(res) bind(C, name="mtn_newton_step")
      import
      type(c_ptr), value :: newton
      integer(c_int) :: res
    end function

    function c_mtn_newton_steps(newton) result(res) bind(C, name="mtn_newton_steps")
      import
      type(c_ptr), value :: newton
      integer(c_int64_t) :: res
    end function

    function c_mtn_newton_iterations(newton) result(res) bind(C, name="mtn_newton_iterations")
      import
      type(c_ptr), value :: newton
      integer(c_int64_t) :: res
    end function

    function c_mtn_newton_method(newton) result(res) bind(C, name="mtn_newton_method")
      import
      type(c_ptr), value :: newton
      type(c_ptr) :: res
    end function

    function c_mtn_newton_outcome_code(newton) result(res) bind(C, name="mtn_newton_outcome_code")
      import
      type(c_ptr), value :: newton
      integer(c_int) :: res
    end function

    function c_mtn_newton_outcome(newton) result(res) bind(C, name="mtn_newton_outcome")
      import
      type(c_ptr), value :: newton
      type(c_ptr) :: res
    end function

    function c_mtn_integrator_create(count, fields, rates, desc) result(res) bind(C, &
        name="mtn_integrator_create")
      import
      integer(c_int), value :: count
      type(c_ptr), value :: fields
      type(c_ptr), value :: rates
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    function c_mtn_loop_integrator(loop, desc) result(res) bind(C, name="mtn_loop_integrator")
      import
      type(c_ptr), value :: loop
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_integrator_destroy(integrator) bind(C, name="mtn_integrator_destroy")
      import
      type(c_ptr), value :: integrator
    end subroutine

    function c_mtn_run_integrate(run, integrator, dt) result(res) bind(C, &
        name="mtn_run_integrate")
      import
      type(c_ptr), value :: run
      type(c_ptr), value :: integrator
      real(c_double), value :: dt
      real(c_double) :: res
    end function

    subroutine c_mtn_integrator_advance(integrator, from, to, dt) bind(C, &
        name="mtn_integrator_advance")
      import
      type(c_ptr), value :: integrator
      real(c_double), value :: from
      real(c_double), value :: to
      real(c_double), value :: dt
    end subroutine

    function c_mtn_integrator_steps(integrator) result(res) bind(C, name="mtn_integrator_steps")
      import
      type(c_ptr), value :: integrator
      integer(c_int64_t) :: res
    end function

    function c_mtn_integrator_rejections(integrator) result(res) bind(C, &
        name="mtn_integrator_rejections")
      import
      type(c_ptr), value :: integrator
      integer(c_int64_t) :: res
    end function

    function c_mtn_integrator_stages(integrator) result(res) bind(C, name="mtn_integrator_stages")
      import
      type(c_ptr), value :: integrator
      integer(c_int64_t) :: res
    end function

    function c_mtn_lu_factor(size, matrix, least_pivot) result(res) bind(C, name="mtn_lu_factor")
      import
      integer(c_int64_t), value :: size
      type(c_ptr), value :: matrix
      real(c_double), value :: least_pivot
      integer(c_int64_t) :: res
    end function

    subroutine c_mtn_lu_solve(size, factors, vector) bind(C, name="mtn_lu_solve")
      import
      integer(c_int64_t), value :: size
      type(c_ptr), value :: factors
      type(c_ptr), value :: vector
    end subroutine

    function c_mtn_option_int(ctx, name, fallback, help) result(res) bind(C, &
        name="mtn_option_int")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      integer(c_int64_t), value :: fallback
      type(c_ptr), value :: help
      integer(c_int64_t) :: res
    end function

    function c_mtn_option_real(ctx, name, fallback, help) result(res) bind(C, &
        name="mtn_option_real")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      real(c_double), value :: fallback
      type(c_ptr), value :: help
      real(c_double) :: res
    end function

    function c_mtn_option_flag(ctx, name, help) result(res) bind(C, name="mtn_option_flag")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      type(c_ptr), value :: help
      logical(c_bool) :: res
    end function

    subroutine c_mtn_option_sizes(ctx, name, count, sizes, help) bind(C, name="mtn_option_sizes")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      integer(c_int), value :: count
      type(c_ptr), value :: sizes
      type(c_ptr), value :: help
    end subroutine

    subroutine c_mtn_option_reals(ctx, name, count, values, help) bind(C, name="mtn_option_reals")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      integer(c_int), value :: count
      type(c_ptr), value :: values
      type(c_ptr), value :: help
    end subroutine

    subroutine c_mtn_option_reals_by_kind(ctx, name, fallback, count, values, help) bind(C, &
        name="mtn_option_reals_by_kind")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      real(c_double), value :: fallback
      integer(c_int), value :: count
      type(c_ptr), value :: values
      type(c_ptr), value :: help
    end subroutine

    function c_mtn_option_file(ctx, name, fallback, help) result(res) bind(C, &
        name="mtn_option_file")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      type(c_ptr), value :: fallback
      type(c_ptr), value :: help
      type(c_ptr) :: res
    end function

    function c_mtn_option_text(ctx, name, fallback, help) result(res) bind(C, &
        name="mtn_option_text")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      type(c_ptr), value :: fallback
      type(c_ptr), value :: help
      type(c_ptr) :: res
    end function

    function c_mtn_option_choice(ctx, name, choices, fallback, help) result(res) bind(C, &
        name="mtn_option_choice")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      type(c_ptr), value :: choices
      integer(c_int), value :: fallback
      type(c_ptr), value :: help
      integer(c_int) :: res
    end function

    function c_mtn_option_given(ctx, name) result(res) bind(C, name="mtn_option_given")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      logical(c_bool) :: res
    end function

    subroutine c_mtn_option_mark_control(ctx, name) bind(C, name="mtn_option_mark_control")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
    end subroutine

    subroutine c_mtn_option_refuse_text(ctx, name, text) bind(C, name="mtn_option_refuse_text")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      type(c_ptr), value :: text
    end subroutine

    function c_mtn_argument(ctx, name, help) result(res) bind(C, name="mtn_argument")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      type(c_ptr), value :: help
      type(c_ptr) :: res
    end function

    function c_mtn_options_close(ctx) result(res) bind(C, name="mtn_options_close")
      import
      type(c_ptr), value :: ctx
      logical(c_bool) :: res
    end function

    subroutine c_mtn_options_allow_late(ctx) bind(C, name="mtn_options_allow_late")
      import
      type(c_ptr), value :: ctx
    end subroutine

    function c_mtn_particles_create(ctx, desc) result(res) bind(C, name="mtn_particles_create")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_option_rebalance(ctx) bind(C, name="mtn_option_rebalance")
      import
      type(c_ptr), value :: ctx
    end subroutine

    subroutine c_mtn_particles_destroy(particles) bind(C, name="mtn_particles_destroy")
      import
      type(c_ptr), value :: particles
    end subroutine

    function c_mtn_particles_layout(particles) result(res) bind(C, name="mtn_particles_layout")
      import
      type(c_ptr), value :: particles
      type(c_ptr) :: res
    end function

    function c_mtn_particles_positions(particles) result(res) bind(C, &
        name="mtn_particles_positions")
      import
      type(c_ptr), value :: particles
      type(c_ptr) :: res
    end function

    function c_mtn_particles_work(particles) result(res) bind(C, name="mtn_particles_work")
      import
      type(c_ptr), value :: particles
      type(c_ptr) :: res
    end function

    subroutine c_mtn_particles_update(particles) bind(C, name="mtn_particles_update")
      import
      type(c_ptr), value :: particles
    end subroutine

    subroutine c_mtn_particles_for_each(particles, kernel, user) bind(C, &
        name="mtn_particles_for_each")
      import
      type(c_ptr), value :: particles
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
    end subroutine

    function c_mtn_particles_pair_loop(particles, kernel, user) result(res) bind(C, &
        name="mtn_particles_pair_loop")
      import
      type(c_ptr), value :: particles
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      type(c_ptr) :: res
    end function

    subroutine c_mtn_particles_for_pairs(particles, kernel, user, count, reads) bind(C, &
        name="mtn_particles_for_pairs")
      import
      type(c_ptr), value :: particles
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      integer(c_int), value :: count
      type(c_ptr), value :: reads
    end subroutine

    subroutine c_mtn_particles_move(particles, owners) bind(C, name="mtn_particles_move")
      import
      type(c_ptr), value :: particles
      type(c_ptr), value :: owners
    end subroutine

    function c_mtn_particles_add(particles, count) result(res) bind(C, name="mtn_particles_add")
      import
      type(c_ptr), value :: particles
      integer(c_int64_t), value :: count
      integer(c_int64_t) :: res
    end function

    function c_mtn_particles_copy(particles, copies) result(res) bind(C, &
        name="mtn_particles_copy")
      import
      type(c_ptr), value :: particles
      type(c_ptr), value :: copies
      integer(c_int64_t) :: res
    end function

    subroutine c_mtn_particles_remove(particles, gone) bind(C, name="mtn_particles_remove")
      import
      type(c_ptr), value :: particles
      type(c_ptr), value :: gone
    end subroutine

    function c_mtn_particles_imbalance(particles) result(res) bind(C, &
        name="mtn_particles_imbalance")
      import
      type(c_ptr), value :: particles
      real(c_double) :: res
    end function

    function c_mtn_particles_rebalances(particles) result(res) bind(C, &
        name="mtn_particles_rebalances")
      import
      type(c_ptr), value :: particles
      integer(c_int64_t) :: res
    end function

    subroutine c_mtn_particles_gather(particles, field, all) bind(C, name="mtn_particles_gather")
      import
      type(c_ptr), value :: particles
      type(c_ptr), value :: field
      type(c_ptr), value :: all
    end subroutine

    function c_mtn_particles_sum_loop(particles, kernel, user) result(res) bind(C, &
        name="mtn_particles_sum_loop")
      import
      type(c_ptr), value :: particles
      type(c_funptr), value :: kernel
      type(c_ptr), value :: user
      type(c_ptr) :: res
    end function

    subroutine c_mtn_graph_partition(ctx, graph, owners) bind(C, name="mtn_graph_partition")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: graph
      type(c_ptr), value :: owners
    end subroutine

    subroutine c_mtn_graph_balancer(grid, work, owners) bind(C, name="mtn_graph_balancer")
      import
      type(c_ptr), value :: grid
      type(c_ptr), value :: work
      type(c_ptr), value :: owners
    end subroutine

    subroutine c_mtn_option_balancer(ctx, desc) bind(C, name="mtn_option_balancer")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: desc
    end subroutine

    subroutine c_mtn_mesh_partition(mesh, weights) bind(C, name="mtn_mesh_partition")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: weights
    end subroutine

    function c_mtn_mesh_repartition(mesh, weights) result(res) bind(C, &
        name="mtn_mesh_repartition")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: weights
      integer(c_int64_t) :: res
    end function

    function c_mtn_mesh_rebalance(mesh, work) result(res) bind(C, name="mtn_mesh_rebalance")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: work
      integer(c_int64_t) :: res
    end function

    function c_mtn_mesh_imbalance(mesh, weights) result(res) bind(C, name="mtn_mesh_imbalance")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: weights
      real(c_double) :: res
    end function

    subroutine c_mtn_mesh_cut(mesh, between_nodes, within_nodes) bind(C, name="mtn_mesh_cut")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: between_nodes
      type(c_ptr), value :: within_nodes
    end subroutine

    subroutine c_mtn_mesh_report_partition(mesh, weights) bind(C, &
        name="mtn_mesh_report_partition")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: weights
    end subroutine

    function c_mtn_grid_particles(grid, count) result(res) bind(C, name="mtn_grid_particles")
      import
      type(c_ptr), value :: grid
      integer(c_int64_t), value :: count
      type(c_ptr) :: res
    end function

    subroutine c_mtn_particles_deposit(particles, cloud, onto, factor, amounts, first) bind(C, &
        name="mtn_particles_deposit")
      import
      type(c_ptr), value :: particles
      integer(c_int), value :: cloud
      type(c_ptr), value :: onto
      real(c_double), value :: factor
      type(c_ptr), value :: amounts
      integer(c_int), value :: first
    end subroutine

    subroutine c_mtn_particles_sample(particles, cloud, from, values, first) bind(C, &
        name="mtn_particles_sample")
      import
      type(c_ptr), value :: particles
      integer(c_int), value :: cloud
      type(c_ptr), value :: from
      type(c_ptr), value :: values
      integer(c_int), value :: first
    end subroutine

    function c_mtn_probes_create(mesh, count, points) result(res) bind(C, &
        name="mtn_probes_create")
      import
      type(c_ptr), value :: mesh
      integer(c_int64_t), value :: count
      type(c_ptr), value :: points
      type(c_ptr) :: res
    end function

    subroutine c_mtn_probes_destroy(probes) bind(C, name="mtn_probes_destroy")
      import
      type(c_ptr), value :: probes
    end subroutine

    function c_mtn_probes_cell(probes, point) result(res) bind(C, name="mtn_probes_cell")
      import
      type(c_ptr), value :: probes
      integer(c_int64_t), value :: point
      integer(c_int64_t) :: res
    end function

    subroutine c_mtn_probes_evaluate(probes, field, values) bind(C, name="mtn_probes_evaluate")
      import
      type(c_ptr), value :: probes
      type(c_ptr), value :: field
      type(c_ptr), value :: values
    end subroutine

    subroutine c_mtn_mesh_nearest_node(mesh, point, nearest) bind(C, name="mtn_mesh_nearest_node")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: point
      type(c_ptr), value :: nearest
    end subroutine

    subroutine c_mtn_field_interpolate(to, from) bind(C, name="mtn_field_interpolate")
      import
      type(c_ptr), value :: to
      type(c_ptr), value :: from
    end subroutine

    subroutine c_mtn_random_uniform(seed, id, stream, count, values) bind(C, &
        name="mtn_random_uniform")
      import
      integer(c_int64_t), value :: seed
      integer(c_int64_t), value :: id
      integer(c_int64_t), value :: stream
      integer(c_int64_t), value :: count
      type(c_ptr), value :: values
    end subroutine

    subroutine c_mtn_random_normal(seed, id, stream, count, values) bind(C, &
        name="mtn_random_normal")
      import
      integer(c_int64_t), value :: seed
      integer(c_int64_t), value :: id
      integer(c_int64_t), value :: stream
      integer(c_int64_t), value :: count
      type(c_ptr), value :: values
    end subroutine

    function c_mtn_raster_result(ctx, name, type, width, height) result(res) bind(C, &
        name="mtn_raster_result")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
      integer(c_int), value :: type
      integer(c_int64_t), value :: width
      integer(c_int64_t), value :: height
      type(c_ptr) :: res
    end function

    function c_mtn_raster_png(ctx, path, width, height) result(res) bind(C, name="mtn_raster_png")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: path
      integer(c_int64_t), value :: width
      integer(c_int64_t), value :: height
      type(c_ptr) :: res
    end function

    subroutine c_mtn_raster_put(raster, first_row, rows, values) bind(C, name="mtn_raster_put")
      import
      type(c_ptr), value :: raster
      integer(c_int64_t), value :: first_row
      integer(c_int64_t), value :: rows
      type(c_ptr), value :: values
    end subroutine

    subroutine c_mtn_raster_close(raster) bind(C, name="mtn_raster_close")
      import
      type(c_ptr), value :: raster
    end subroutine

    subroutine c_mtn_field_gradient(gradient, field) bind(C, name="mtn_field_gradient")
      import
      type(c_ptr), value :: gradient
      type(c_ptr), value :: field
    end subroutine

    function c_mtn_recovery_create(mesh, desc) result(res) bind(C, name="mtn_recovery_create")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_recovery_destroy(recovery) bind(C, name="mtn_recovery_destroy")
      import
      type(c_ptr), value :: recovery
    end subroutine

    subroutine c_mtn_recovery_at_nodes(recovery, magnitude, field) bind(C, &
        name="mtn_recovery_at_nodes")
      import
      type(c_ptr), value :: recovery
      type(c_funptr), value :: magnitude
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_recovery_in_cell(recovery, cell, values) bind(C, name="mtn_recovery_in_cell")
      import
      type(c_ptr), value :: recovery
      type(c_ptr), value :: cell
      type(c_ptr), value :: values
    end subroutine

    subroutine c_mtn_recovery_at_probes(recovery, probes, values) bind(C, &
        name="mtn_recovery_at_probes")
      import
      type(c_ptr), value :: recovery
      type(c_ptr), value :: probes
      type(c_ptr), value :: values
    end subroutine

    subroutine c_mtn_report(ctx, key, value) bind(C, name="mtn_report")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: key
      real(c_double), value :: value
    end subroutine

    subroutine c_mtn_report_int(ctx, key, value) bind(C, name="mtn_report_int")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: key
      integer(c_int64_t), value :: value
    end subroutine

    subroutine c_mtn_report_text(ctx, key, value) bind(C, name="mtn_report_text")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: key
      type(c_ptr), value :: value
    end subroutine

    subroutine c_mtn_report_json(ctx, key, json) bind(C, name="mtn_report_json")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: key
      type(c_ptr), value :: json
    end subroutine

    subroutine c_mtn_report_name_components(ctx, key, member, names) bind(C, &
        name="mtn_report_name_components")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: key
      type(c_ptr), value :: member
      type(c_ptr), value :: names
    end subroutine

    subroutine c_mtn_region_begin(ctx, name) bind(C, name="mtn_region_begin")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: name
    end subroutine

    function c_mtn_region_end(ctx) result(res) bind(C, name="mtn_region_end")
      import
      type(c_ptr), value :: ctx
      real(c_double) :: res
    end function

    function c_mtn_roster_range(ctx, first, count, stride) result(res) bind(C, &
        name="mtn_roster_range")
      import
      type(c_ptr), value :: ctx
      integer(c_int), value :: first
      integer(c_int), value :: count
      integer(c_int), value :: stride
      type(c_ptr) :: res
    end function

    function c_mtn_roster_create(ctx, count, ranks) result(res) bind(C, name="mtn_roster_create")
      import
      type(c_ptr), value :: ctx
      integer(c_int), value :: count
      type(c_ptr), value :: ranks
      type(c_ptr) :: res
    end function

    subroutine c_mtn_roster_destroy(roster) bind(C, name="mtn_roster_destroy")
      import
      type(c_ptr), value :: roster
    end subroutine

    function c_mtn_roster_size(roster) result(res) bind(C, name="mtn_roster_size")
      import
      type(c_ptr), value :: roster
      integer(c_int) :: res
    end function

    function c_mtn_roster_member(roster, position) result(res) bind(C, name="mtn_roster_member")
      import
      type(c_ptr), value :: roster
      integer(c_int), value :: position
      integer(c_int) :: res
    end function

    function c_mtn_roster_position(roster, rank) result(res) bind(C, name="mtn_roster_position")
      import
      type(c_ptr), value :: roster
      integer(c_int), value :: rank
      integer(c_int) :: res
    end function

    function c_mtn_roster_translate(from, position, to) result(res) bind(C, &
        name="mtn_roster_translate")
      import
      type(c_ptr), value :: from
      integer(c_int), value :: position
      type(c_ptr), value :: to
      integer(c_int) :: res
    end function

    function c_mtn_roster_union(a, b) result(res) bind(C, name="mtn_roster_union")
      import
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: res
    end function

    function c_mtn_roster_intersection(a, b) result(res) bind(C, name="mtn_roster_intersection")
      import
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: res
    end function

    function c_mtn_roster_difference(a, b) result(res) bind(C, name="mtn_roster_difference")
      import
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: res
    end function

    function c_mtn_roster_include(roster, positions) result(res) bind(C, &
        name="mtn_roster_include")
      import
      type(c_ptr), value :: roster
      type(c_ptr), value :: positions
      type(c_ptr) :: res
    end function

    function c_mtn_stream_create(ctx, desc) result(res) bind(C, name="mtn_stream_create")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_stream_send(stream, count, record_size, records) bind(C, &
        name="mtn_stream_send")
      import
      type(c_ptr), value :: stream
      integer(c_int64_t), value :: count
      integer(c_size_t), value :: record_size
      type(c_ptr), value :: records
    end subroutine

    subroutine c_mtn_stream_send_field(stream, field) bind(C, name="mtn_stream_send_field")
      import
      type(c_ptr), value :: stream
      type(c_ptr), value :: field
    end subroutine

    subroutine c_mtn_stream_serve(stream) bind(C, name="mtn_stream_serve")
      import
      type(c_ptr), value :: stream
    end subroutine

    subroutine c_mtn_stream_end(stream) bind(C, name="mtn_stream_end")
      import
      type(c_ptr), value :: stream
    end subroutine

    function c_mtn_stream_receive(stream, record_size, count) result(res) bind(C, &
        name="mtn_stream_receive")
      import
      type(c_ptr), value :: stream
      integer(c_size_t), value :: record_size
      type(c_ptr), value :: count
      type(c_ptr) :: res
    end function

    function c_mtn_stream_receive_field(stream, field) result(res) bind(C, &
        name="mtn_stream_receive_field")
      import
      type(c_ptr), value :: stream
      type(c_ptr), value :: field
      logical(c_bool) :: res
    end function

    subroutine c_mtn_stream_destroy(stream) bind(C, name="mtn_stream_destroy")
      import
      type(c_ptr), value :: stream
    end subroutine

    function c_mtn_team_by_color(ctx, color) result(res) bind(C, name="mtn_team_by_color")
      import
      type(c_ptr), value :: ctx
      integer(c_int), value :: color
      type(c_ptr) :: res
    end function

    function c_mtn_team_by_node(ctx) result(res) bind(C, name="mtn_team_by_node")
      import
      type(c_ptr), value :: ctx
      type(c_ptr) :: res
    end function

    function c_mtn_team_by_row(ctx, columns) result(res) bind(C, name="mtn_team_by_row")
      import
      type(c_ptr), value :: ctx
      integer(c_int), value :: columns
      type(c_ptr) :: res
    end function

    function c_mtn_team_by_column(ctx, columns) result(res) bind(C, name="mtn_team_by_column")
      import
      type(c_ptr), value :: ctx
      integer(c_int), value :: columns
      type(c_ptr) :: res
    end function

    function c_mtn_team_by_program(ctx) result(res) bind(C, name="mtn_team_by_program")
      import
      type(c_ptr), value :: ctx
      type(c_ptr) :: res
    end function

    function c_mtn_team_from_roster(ctx, roster) result(res) bind(C, name="mtn_team_from_roster")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: roster
      type(c_ptr) :: res
    end function

    function c_mtn_team_roster(team) result(res) bind(C, name="mtn_team_roster")
      import
      type(c_ptr), value :: team
      type(c_ptr) :: res
    end function

    subroutine c_mtn_team_destroy(team) bind(C, name="mtn_team_destroy")
      import
      type(c_ptr), value :: team
    end subroutine

    function c_mtn_transfer_create(ctx, desc) result(res) bind(C, name="mtn_transfer_create")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_transfer_destroy(transfer) bind(C, name="mtn_transfer_destroy")
      import
      type(c_ptr), value :: transfer
    end subroutine

    subroutine c_mtn_transfer_forward(transfer, to, from) bind(C, name="mtn_transfer_forward")
      import
      type(c_ptr), value :: transfer
      type(c_ptr), value :: to
      type(c_ptr), value :: from
    end subroutine

    subroutine c_mtn_transfer_backward(transfer, to, from) bind(C, name="mtn_transfer_backward")
      import
      type(c_ptr), value :: transfer
      type(c_ptr), value :: to
      type(c_ptr), value :: from
    end subroutine

    function c_mtn_accumulator_create(layout, components) result(res) bind(C, &
        name="mtn_accumulator_create")
      import
      type(c_ptr), value :: layout
      integer(c_int), value :: components
      type(c_ptr) :: res
    end function

    subroutine c_mtn_accumulator_destroy(accumulator) bind(C, name="mtn_accumulator_destroy")
      import
      type(c_ptr), value :: accumulator
    end subroutine

    subroutine c_mtn_accumulator_add(accumulator, thread, count, ids, terms) bind(C, &
        name="mtn_accumulator_add")
      import
      type(c_ptr), value :: accumulator
      integer(c_int), value :: thread
      integer(c_int64_t), value :: count
      type(c_ptr), value :: ids
      type(c_ptr), value :: terms
    end subroutine

    subroutine c_mtn_accumulator_flush(accumulator, field) bind(C, name="mtn_accumulator_flush")
      import
      type(c_ptr), value :: accumulator
      type(c_ptr), value :: field
    end subroutine

    function c_mtn_tree_create(particles, desc) result(res) bind(C, name="mtn_tree_create")
      import
      type(c_ptr), value :: particles
      type(c_ptr), value :: desc
      type(c_ptr) :: res
    end function

    subroutine c_mtn_tree_destroy(tree) bind(C, name="mtn_tree_destroy")
      import
      type(c_ptr), value :: tree
    end subroutine

    subroutine c_mtn_tree_only(tree, mask) bind(C, name="mtn_tree_only")
      import
      type(c_ptr), value :: tree
      type(c_ptr), value :: mask
    end subroutine

    subroutine c_mtn_tree_evaluate(tree) bind(C, name="mtn_tree_evaluate")
      import
      type(c_ptr), value :: tree
    end subroutine

    function c_mtn_tree_interactions(tree) result(res) bind(C, name="mtn_tree_interactions")
      import
      type(c_ptr), value :: tree
      integer(c_int64_t) :: res
    end function

    function c_mtn_yaml_read(ctx, path) result(res) bind(C, name="mtn_yaml_read")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: path
      type(c_ptr) :: res
    end function

    function c_mtn_yaml_find(map, key) result(res) bind(C, name="mtn_yaml_find")
      import
      type(c_ptr), value :: map
      type(c_ptr), value :: key
      type(c_ptr) :: res
    end function

    function c_mtn_yaml_check_keys(ctx, map, keys) result(res) bind(C, name="mtn_yaml_check_keys")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: map
      type(c_ptr), value :: keys
      logical(c_bool) :: res
    end function

    function c_mtn_yaml_real(ctx, node, fallback) result(res) bind(C, name="mtn_yaml_real")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: node
      real(c_double), value :: fallback
      real(c_double) :: res
    end function

    function c_mtn_yaml_choice(ctx, node, choices, fallback) result(res) bind(C, &
        name="mtn_yaml_choice")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: node
      type(c_ptr), value :: choices
      integer(c_int), value :: fallback
      integer(c_int) :: res
    end function

    subroutine c_mtn_yaml_refuse_text(ctx, node, text) bind(C, name="mtn_yaml_refuse_text")
      import
      type(c_ptr), value :: ctx
      type(c_ptr), value :: node
      type(c_ptr), value :: text
    end subroutine

    function c_mtn_start_on_fortran(comm, argc, argv, program) result(res) bind(C, &
        name="mtn_start_on_fortran")
      import
      integer(c_int), value :: comm
      integer(c_int), value :: argc
      type(c_ptr), value :: argv
      type(c_ptr), value :: program
      type(c_ptr) :: res
    end function

    function c_mtn_comm_fortran(ctx) result(res) bind(C, name="mtn_comm_fortran")
      import
      type(c_ptr), value :: ctx
      integer(c_int) :: res
    end function

    function c_mtn_grid_comm_fortran(grid) result(res) bind(C, name="mtn_grid_comm_fortran")
      import
      type(c_ptr), value :: grid
      integer(c_int) :: res
    end function
  end interface
end module
