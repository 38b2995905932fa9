! Muntin's calls, in Fortran's terms.
! Written by scripts/bindings from the public headers; do not edit.
module muntin_calls
  use, intrinsic :: iso_c_binding
  use muntin_types
  use muntin_c
  use muntin_support
  use muntin_declared
  implicit none
  private
  type :: closure
    type(c_ptr) :: notes = c_null_ptr
    procedure(mtn_box_kernel), pointer, nopass :: box_kernel_kernel => null()
    procedure(mtn_operator_callback), pointer, nopass :: operator_callback_apply => null()
    procedure(mtn_position_function), pointer, nopass :: position_function_function => null()
    procedure(mtn_task_kernel), pointer, nopass :: task_kernel_kernel => null()
    procedure(mtn_farm_desc_cost), pointer, nopass :: farm_desc_cost_cost => null()
    procedure(mtn_farm_desc_collect), pointer, nopass :: farm_desc_collect_collect => null()
    procedure(mtn_operator_callback), pointer, nopass :: operator_callback_residual => null()
    procedure(mtn_jacobian_callback), pointer, nopass :: jacobian_callback_jacobian => null()
    procedure(mtn_time_callback), pointer, nopass :: time_callback_rate => null()
    procedure(mtn_time_callback), pointer, nopass :: time_callback_hold => null()
    procedure(mtn_stage_solver), pointer, nopass :: stage_solver_solve_stage => null()
    procedure(mtn_sampler), pointer, nopass :: sampler_sampler => null()
    procedure(mtn_tree_bodies_kernel), pointer, nopass :: tree_bodies_kernel_summarize => null()
    procedure(mtn_tree_merge_kernel), pointer, nopass :: tree_merge_kernel_merge => null()
    procedure(mtn_tree_near_kernel), pointer, nopass :: tree_near_kernel_near => null()
    procedure(mtn_tree_far_kernel), pointer, nopass :: tree_far_kernel_far => null()
    procedure(mtn_grid_fill_value), pointer, nopass :: grid_fill_value_value => null()
    procedure(mtn_grid_fill_components_values), pointer, nopass :: &
        grid_fill_components_values_values => null()
    procedure(mtn_slot_kernel), pointer, nopass :: slot_kernel_kernel => null()
    procedure(mtn_adaptive_fill_value), pointer, nopass :: adaptive_fill_value_value => null()
    procedure(mtn_adaptive_fill_components_values), pointer, nopass :: &
        adaptive_fill_components_values_values => null()
    procedure(mtn_element_kernel), pointer, nopass :: element_kernel_kernel => null()
    procedure(mtn_cell_kernel), pointer, nopass :: cell_kernel_kernel => null()
    procedure(mtn_range_kernel), pointer, nopass :: range_kernel_kernel => null()
    procedure(mtn_dense_kernel), pointer, nopass :: dense_kernel_kernel => null()
    procedure(mtn_run_hook), pointer, nopass :: run_hook_hook => null()
    procedure(mtn_mode_kernel), pointer, nopass :: mode_kernel_kernel => null()
    procedure(mtn_pair_kernel), pointer, nopass :: pair_kernel_kernel => null()
    procedure(mtn_pair_sums_kernel), pointer, nopass :: pair_sums_kernel_kernel => null()
  end type
  public :: mtn_box_extents
  public :: mtn_grid_create
  public :: mtn_grid_destroy
  public :: mtn_grid_field
  public :: mtn_grid_field_at
  public :: mtn_grid_field_create
  public :: mtn_grid_fill
  public :: mtn_grid_fill_components
  public :: mtn_grid_owned
  public :: mtn_operator_create
  public :: mtn_operator_destroy
  public :: mtn_operator_apply
  public :: mtn_option_solver
  public :: mtn_operator_solver
  public :: mtn_solver_destroy
  public :: mtn_solver_set_tolerance
  public :: mtn_solver_solve
  public :: mtn_solver_iterations
  public :: mtn_solver_residual
  public :: mtn_solver_outcome_code
  public :: mtn_solver_outcome
  public :: mtn_solver_method
  public :: mtn_matrix_create
  public :: mtn_matrix_destroy
  public :: mtn_matrix_apply
  public :: mtn_matrix_zero
  public :: mtn_matrix_scale
  public :: mtn_matrix_add
  public :: mtn_matrix_add_diagonal
  public :: mtn_matrix_add_by_slot
  interface mtn_matrix_add_by_slot
    module procedure matrix_add_by_slot_0, matrix_add_by_slot_1
  end interface
  public :: mtn_matrix_add_by_id
  interface mtn_matrix_add_by_id
    module procedure matrix_add_by_id_0, matrix_add_by_id_1
  end interface
  public :: mtn_matrix_constrain
  public :: mtn_matrix_confine
  public :: mtn_matrix_operator
  public :: mtn_matrix_preconditioner
  public :: mtn_solver_create
  public :: mtn_grid_loop
  public :: mtn_layout_loop
  public :: mtn_loop_destroy
  public :: mtn_loop_reads
  public :: mtn_loop_reads_pointwise
  public :: mtn_loop_writes
  public :: mtn_loop_updates
  public :: mtn_loop_updates_pointwise
  public :: mtn_loop_rotates
  public :: mtn_loop_uses
  public :: mtn_loop_reduces
  public :: mtn_loop_integrates
  public :: mtn_loop_only
  public :: mtn_loop_iterate
  interface mtn_loop_iterate
    module procedure loop_iterate_0, loop_iterate_1
  end interface
  public :: mtn_loop_result
  public :: mtn_loop_evaluate
  public :: mtn_loop_operator
  public :: mtn_loop_matrix
  public :: mtn_loop_solver
  public :: mtn_adaptive_create
  public :: mtn_adaptive_destroy
  public :: mtn_adaptive_field
  public :: mtn_adaptive_field_create
  public :: mtn_adaptive_fill
  public :: mtn_adaptive_fill_components
  public :: mtn_adaptive_integral
  public :: mtn_adaptive_sample
  public :: mtn_adaptive_loop
  public :: mtn_adaptive_flux_loop
  public :: mtn_adaptive_regrid
  public :: mtn_adaptive_refine
  public :: mtn_adaptive_gradient_tags
  public :: mtn_adaptive_cells
  public :: mtn_adaptive_block_count
  public :: mtn_adaptive_block
  interface mtn_adaptive_block
    module procedure adaptive_block_0, adaptive_block_1
  end interface
  public :: mtn_adaptive_move
  public :: mtn_adaptive_imbalance
  public :: mtn_adaptive_report
  public :: mtn_tally_start
  public :: mtn_tally_add
  interface mtn_tally_add
    module procedure tally_add_0, tally_add_1
  end interface
  public :: mtn_tally_add_products
  interface mtn_tally_add_products
    module procedure tally_add_products_0, tally_add_products_1
  end interface
  public :: mtn_tally_merge
  public :: mtn_tally_value
  public :: mtn_tally_reduce
  public :: mtn_tallies_create
  public :: mtn_tallies_destroy
  public :: mtn_tallies_of
  public :: mtn_tallies_reduce
  public :: mtn_layout_create
  interface mtn_layout_create
    module procedure layout_create_0, layout_create_1, layout_create_2, layout_create_3
  end interface
  public :: mtn_layout_destroy
  public :: mtn_layout_owned
  public :: mtn_layout_slots
  public :: mtn_layout_total
  public :: mtn_layout_id
  interface mtn_layout_id
    module procedure layout_id_0, layout_id_1
  end interface
  public :: mtn_layout_span_count
  public :: mtn_layout_span
  interface mtn_layout_span
    module procedure layout_span_0, layout_span_1
  end interface
  public :: mtn_layout_migrate
  public :: mtn_layout_plan
  public :: mtn_field_create
  public :: mtn_field_destroy
  public :: mtn_field_name_components
  public :: mtn_field_layout
  public :: mtn_field_name
  public :: mtn_field_type
  public :: mtn_field_components
  public :: mtn_field_component_names
  public :: mtn_field_view
  public :: mtn_field_edit
  public :: mtn_field_data
  public :: mtn_field_update_ghosts
  public :: mtn_field_sum
  public :: mtn_field_min
  public :: mtn_field_max
  public :: mtn_field_dot
  public :: mtn_field_tally
  public :: mtn_field_digest
  public :: mtn_field_fill
  public :: mtn_field_copy
  public :: mtn_field_scale
  public :: mtn_field_axpby
  public :: mtn_field_multiply
  public :: mtn_field_divide
  public :: mtn_field_norm
  public :: mtn_field_bounds
  public :: mtn_field_extrema
  public :: mtn_shape_nodes
  public :: mtn_shape_dimension
  public :: mtn_shape_name
  public :: mtn_mesh_create
  public :: mtn_mesh_destroy
  public :: mtn_mesh_refine
  interface mtn_mesh_refine
    module procedure mesh_refine_0, mesh_refine_1
  end interface
  public :: mtn_mesh_raise_order
  public :: mtn_mesh_order
  public :: mtn_mesh_move
  public :: mtn_mesh_dimension
  public :: mtn_mesh_nodes
  public :: mtn_mesh_elements
  public :: mtn_mesh_coordinates
  public :: mtn_mesh_element
  interface mtn_mesh_element
    module procedure mesh_element_0, mesh_element_1
  end interface
  public :: mtn_mesh_element_tag
  interface mtn_mesh_element_tag
    module procedure mesh_element_tag_0, mesh_element_tag_1
  end interface
  public :: mtn_mesh_node_tag
  interface mtn_mesh_node_tag
    module procedure mesh_node_tag_0, mesh_node_tag_1
  end interface
  public :: mtn_mesh_group_count
  public :: mtn_mesh_group
  public :: mtn_mesh_element_group
  interface mtn_mesh_element_group
    module procedure mesh_element_group_0, mesh_element_group_1
  end interface
  public :: mtn_mesh_in_group
  interface mtn_mesh_in_group
    module procedure mesh_in_group_0, mesh_in_group_1
  end interface
  public :: mtn_mesh_outer_boundary
  public :: mtn_mesh_bodies
  public :: mtn_mesh_parts
  public :: mtn_connected_components
  interface mtn_connected_components
    module procedure connected_components_0, connected_components_1
  end interface
  public :: mtn_mesh_touching
  public :: mtn_mesh_matrix
  public :: mtn_mesh_element_loop
  public :: mtn_loop_assembles
  public :: mtn_mesh_assemble
  public :: mtn_mesh_add_faces
  public :: mtn_mesh_cell_loop
  public :: mtn_mesh_for_cells
  public :: mtn_team_broadcast
  interface mtn_team_broadcast
    module procedure team_broadcast_0, team_broadcast_1
  end interface
  public :: mtn_team_reduce
  interface mtn_team_reduce
    module procedure team_reduce_0, team_reduce_1
  end interface
  public :: mtn_team_allreduce
  interface mtn_team_allreduce
    module procedure team_allreduce_0, team_allreduce_1
  end interface
  public :: mtn_team_gather
  interface mtn_team_gather
    module procedure team_gather_0, team_gather_1
  end interface
  public :: mtn_team_allgather
  interface mtn_team_allgather
    module procedure team_allgather_0, team_allgather_1
  end interface
  public :: mtn_team_scatter
  interface mtn_team_scatter
    module procedure team_scatter_0, team_scatter_1
  end interface
  public :: mtn_team_alltoall
  public :: mtn_start
  public :: mtn_start_program
  public :: mtn_finish
  public :: mtn_version
  public :: mtn_rank
  public :: mtn_ranks
  public :: mtn_threads
  public :: mtn_vector_bits
  public :: mtn_fail_text, mtn_fail
  interface mtn_fail
    module procedure mtn_fail_text
  end interface
  public :: mtn_kernel_fail
  public :: mtn_ok
  public :: mtn_agree
  public :: mtn_error_message
  public :: mtn_error_clear
  public :: mtn_note_text, mtn_note
  interface mtn_note
    module procedure mtn_note_text
  end interface
  public :: mtn_warn_text, mtn_warn
  interface mtn_warn
    module procedure mtn_warn_text
  end interface
  public :: mtn_alloc
  interface mtn_alloc
    module procedure alloc_0, alloc_1, alloc_2, alloc_3
  end interface
  public :: mtn_free
  public :: mtn_parallel_for
  interface mtn_parallel_for
    module procedure parallel_for_0, parallel_for_1, parallel_for_2, parallel_for_3
  end interface
  public :: mtn_dense_create
  public :: mtn_dense_destroy
  public :: mtn_dense_rows
  public :: mtn_dense_columns
  public :: mtn_dense_field
  public :: mtn_dense_for_tiles
  public :: mtn_dense_multiply
  public :: mtn_dense_check_memory
  interface mtn_dense_check_memory
    module procedure dense_check_memory_0, dense_check_memory_1
  end interface
  public :: mtn_dense_apply
  public :: mtn_eigen_solve
  public :: mtn_shape_reference
  public :: mtn_mesh_rule
  public :: mtn_reference_sample
  public :: mtn_batch_element
  interface mtn_batch_element
    module procedure batch_element_0, batch_element_1
  end interface
  public :: mtn_mesh_element_at
  interface mtn_mesh_element_at
    module procedure mesh_element_at_0, mesh_element_at_1
  end interface
  public :: mtn_element_frame
  public :: mtn_element_position
  public :: mtn_element_gradients
  public :: mtn_element_interpolate
  public :: mtn_element_slopes
  public :: mtn_element_polynomials
  public :: mtn_polynomials_at
  public :: mtn_quadrature_first
  public :: mtn_quadrature_next
  public :: mtn_quadrature_first_of
  public :: mtn_shape_gradients
  public :: mtn_value_at
  public :: mtn_gradient_at
  public :: mtn_corners_at
  public :: mtn_position_at
  public :: mtn_normal_at
  public :: mtn_inverse_jacobian_at
  public :: mtn_integral_at
  public :: mtn_mesh_group_loop
  public :: mtn_mesh_measure
  public :: mtn_mesh_integral
  public :: mtn_mesh_hold
  public :: mtn_mesh_side_cell
  interface mtn_mesh_side_cell
    module procedure mesh_side_cell_0, mesh_side_cell_1
  end interface
  public :: mtn_plan_create
  interface mtn_plan_create
    module procedure plan_create_0, plan_create_1
  end interface
  public :: mtn_plan_destroy
  public :: mtn_exchange_create
  public :: mtn_exchange_destroy
  public :: mtn_exchange_begin
  public :: mtn_exchange_test
  public :: mtn_exchange_end
  public :: mtn_route
  interface mtn_route
    module procedure route_0, route_1, route_2, route_3
  end interface
  public :: mtn_option_run_controls
  public :: mtn_option_steps
  interface mtn_option_steps
    module procedure option_steps_0, option_steps_1
  end interface
  public :: mtn_option_time
  public :: mtn_run_open
  interface mtn_run_open
    module procedure run_open_0, run_open_1
  end interface
  public :: mtn_run_open_timed
  public :: mtn_run_default_real
  public :: mtn_run_default_choice
  public :: mtn_run_track
  public :: mtn_run_track_fields
  public :: mtn_run_track_derived
  public :: mtn_run_keep
  public :: mtn_run_keep_real
  public :: mtn_run_keep_int
  public :: mtn_run_keep_optional
  public :: mtn_run_until
  public :: mtn_run_equal_steps
  public :: mtn_run_before_write
  public :: mtn_run_series
  public :: mtn_run_log
  public :: mtn_run_next
  public :: mtn_run_step
  public :: mtn_run_advance
  public :: mtn_run_fit_step
  public :: mtn_run_time
  public :: mtn_run_end
  public :: mtn_run_restarted
  public :: mtn_run_current_step
  public :: mtn_series_path
  public :: mtn_log_row
  public :: mtn_task_result
  interface mtn_task_result
    module procedure task_result_0, task_result_1
  end interface
  public :: mtn_task_entry
  public :: mtn_task_fail_text, mtn_task_fail
  interface mtn_task_fail
    module procedure mtn_task_fail_text
  end interface
  public :: mtn_task_serve
  public :: mtn_farm_create
  public :: mtn_farm_destroy
  public :: mtn_farm_field
  public :: mtn_farm_run
  public :: mtn_run_farm
  public :: mtn_farm_sum
  public :: mtn_fft_create
  public :: mtn_fft_destroy
  public :: mtn_fft_layout
  public :: mtn_fft_field
  public :: mtn_fft_forward
  public :: mtn_fft_backward
  public :: mtn_fft_loop
  public :: mtn_fft_poisson
  public :: mtn_mesh_read
  public :: mtn_field_read
  public :: mtn_mesh_read_result
  public :: mtn_field_read_result
  public :: mtn_output_check
  public :: mtn_field_write
  public :: mtn_field_write_result
  public :: mtn_matrix_write
  public :: mtn_field_write_column
  public :: mtn_particle_file_open
  public :: mtn_particle_file_close
  public :: mtn_particle_file_count
  public :: mtn_particle_file_info
  public :: mtn_particle_file_read_types
  public :: mtn_particle_file_carry
  public :: mtn_particle_file_read
  public :: mtn_particle_file_columns
  public :: mtn_dense_file_open
  public :: mtn_dense_file_close
  public :: mtn_dense_file_rows
  public :: mtn_dense_file_columns
  public :: mtn_dense_file_read
  public :: mtn_dense_result_open
  public :: mtn_dense_result_write
  public :: mtn_option_newton
  public :: mtn_newton_create
  public :: mtn_newton_destroy
  public :: mtn_newton_add_loop
  public :: mtn_newton_shift
  public :: mtn_newton_evaluate
  public :: mtn_kernel_out_of_range
  public :: mtn_newton_solve
  public :: mtn_newton_step
  public :: mtn_newton_steps
  public :: mtn_newton_iterations
  public :: mtn_newton_method
  public :: mtn_newton_outcome_code
  public :: mtn_newton_outcome
  public :: mtn_integrator_create
  public :: mtn_loop_integrator
  public :: mtn_integrator_destroy
  public :: mtn_run_integrate
  public :: mtn_integrator_advance
  public :: mtn_integrator_steps
  public :: mtn_integrator_rejections
  public :: mtn_integrator_stages
  public :: mtn_lu_factor
  interface mtn_lu_factor
    module procedure lu_factor_0, lu_factor_1
  end interface
  public :: mtn_lu_solve
  interface mtn_lu_solve
    module procedure lu_solve_0, lu_solve_1
  end interface
  public :: mtn_option_int
  interface mtn_option_int
    module procedure option_int_0, option_int_1
  end interface
  public :: mtn_option_real
  public :: mtn_option_flag
  public :: mtn_option_sizes
  public :: mtn_option_reals
  public :: mtn_option_reals_by_kind
  public :: mtn_option_file
  public :: mtn_option_text
  public :: mtn_option_choice
  public :: mtn_option_given
  public :: mtn_option_mark_control
  public :: mtn_option_refuse_text, mtn_option_refuse
  interface mtn_option_refuse
    module procedure mtn_option_refuse_text
  end interface
  public :: mtn_argument
  public :: mtn_options_close
  public :: mtn_options_allow_late
  public :: mtn_particles_create
  public :: mtn_option_rebalance
  public :: mtn_particles_destroy
  public :: mtn_particles_layout
  public :: mtn_particles_positions
  public :: mtn_particles_work
  public :: mtn_particles_update
  public :: mtn_particles_for_each
  public :: mtn_particles_pair_loop
  public :: mtn_particles_for_pairs
  public :: mtn_particles_move
  public :: mtn_particles_add
  interface mtn_particles_add
    module procedure particles_add_0, particles_add_1
  end interface
  public :: mtn_particles_copy
  public :: mtn_particles_remove
  public :: mtn_particles_imbalance
  public :: mtn_particles_rebalances
  public :: mtn_particles_gather
  public :: mtn_particles_sum_loop
  public :: mtn_graph_partition
  public :: mtn_graph_balancer
  public :: mtn_option_balancer
  public :: mtn_mesh_partition
  public :: mtn_mesh_repartition
  public :: mtn_mesh_rebalance
  public :: mtn_mesh_imbalance
  public :: mtn_mesh_cut
  public :: mtn_mesh_report_partition
  public :: mtn_grid_particles
  interface mtn_grid_particles
    module procedure grid_particles_0, grid_particles_1
  end interface
  public :: mtn_particles_deposit
  public :: mtn_particles_sample
  public :: mtn_probes_create
  interface mtn_probes_create
    module procedure probes_create_0, probes_create_1
  end interface
  public :: mtn_probes_destroy
  public :: mtn_probes_cell
  interface mtn_probes_cell
    module procedure probes_cell_0, probes_cell_1
  end interface
  public :: mtn_probes_evaluate
  public :: mtn_mesh_nearest_node
  public :: mtn_field_interpolate
  public :: mtn_random_uniform
  interface mtn_random_uniform
    module procedure random_uniform_0, random_uniform_1, random_uniform_2, random_uniform_3, &
        random_uniform_4, random_uniform_5, random_uniform_6, random_uniform_7, random_uniform_8, &
        random_uniform_9, random_uniform_10, random_uniform_11, random_uniform_12, &
        random_uniform_13, random_uniform_14, random_uniform_15
  end interface
  public :: mtn_random_normal
  interface mtn_random_normal
    module procedure random_normal_0, random_normal_1, random_normal_2, random_normal_3, &
        random_normal_4, random_normal_5, random_normal_6, random_normal_7, random_normal_8, &
        random_normal_9, random_normal_10, random_normal_11, random_normal_12, random_normal_13, &
        random_normal_14, random_normal_15
  end interface
  public :: mtn_raster_result
  interface mtn_raster_result
    module procedure raster_result_0, raster_result_1, raster_result_2, raster_result_3
  end interface
  public :: mtn_raster_png
  interface mtn_raster_png
    module procedure raster_png_0, raster_png_1, raster_png_2, raster_png_3
  end interface
  public :: mtn_raster_put
  interface mtn_raster_put
    module procedure raster_put_0, raster_put_1, raster_put_2, raster_put_3
  end interface
  public :: mtn_raster_close
  public :: mtn_field_gradient
  public :: mtn_recovery_create
  public :: mtn_recovery_destroy
  public :: mtn_recovery_at_nodes
  public :: mtn_recovery_in_cell
  public :: mtn_recovery_at_probes
  public :: mtn_report
  public :: mtn_report_int
  interface mtn_report_int
    module procedure report_int_0, report_int_1
  end interface
  public :: mtn_report_text
  public :: mtn_report_json
  public :: mtn_report_name_components
  public :: mtn_region_begin
  public :: mtn_region_end
  public :: mtn_roster_range
  public :: mtn_roster_create
  public :: mtn_roster_destroy
  public :: mtn_roster_size
  public :: mtn_roster_member
  public :: mtn_roster_position
  public :: mtn_roster_translate
  public :: mtn_roster_union
  public :: mtn_roster_intersection
  public :: mtn_roster_difference
  public :: mtn_roster_include
  public :: mtn_stream_create
  public :: mtn_stream_send
  interface mtn_stream_send
    module procedure stream_send_0, stream_send_1, stream_send_2, stream_send_3
  end interface
  public :: mtn_stream_send_field
  public :: mtn_stream_serve
  public :: mtn_stream_end
  public :: mtn_stream_receive
  interface mtn_stream_receive
    module procedure stream_receive_0, stream_receive_1
  end interface
  public :: mtn_stream_receive_field
  public :: mtn_stream_destroy
  public :: mtn_team_by_color
  public :: mtn_team_by_node
  public :: mtn_team_by_row
  public :: mtn_team_by_column
  public :: mtn_team_by_program
  public :: mtn_team_from_roster
  public :: mtn_team_roster
  public :: mtn_team_destroy
  public :: mtn_transfer_create
  public :: mtn_transfer_destroy
  public :: mtn_transfer_forward
  public :: mtn_transfer_backward
  public :: mtn_accumulator_create
  public :: mtn_accumulator_destroy
  public :: mtn_accumulator_add
  interface mtn_accumulator_add
    module procedure accumulator_add_0, accumulator_add_1
  end interface
  public :: mtn_accumulator_flush
  public :: mtn_tree_create
  public :: mtn_tree_destroy
  public :: mtn_tree_only
  public :: mtn_tree_evaluate
  public :: mtn_tree_interactions
  public :: mtn_yaml_read
  public :: mtn_yaml_find
  public :: mtn_yaml_check_keys
  public :: mtn_yaml_real
  public :: mtn_yaml_choice
  public :: mtn_yaml_refuse_text, mtn_yaml_refuse
  interface mtn_yaml_refuse
    module procedure mtn_yaml_refuse_text
  end interface
  public :: mtn_start_on_fortran, mtn_start_on
  interface mtn_start_on
    module procedure mtn_start_on_fortran
  end interface
  public :: mtn_comm_fortran, mtn_comm
  interface mtn_comm
    module procedure mtn_comm_fortran
  end interface
  public :: mtn_grid_comm_fortran, mtn_grid_comm
  interface mtn_grid_comm
    module procedure mtn_grid_comm_fortran
  end interface
contains
  function kept(held) result(res)
    type(closure), intent(in) :: held
    type(c_ptr) :: res
    res = lasting(transfer(held, words))
  end function

  subroutine relay_box_kernel_kernel(box, user) bind(C, name="")
    type(mtn_box), intent(in) :: box
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_box_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%box_kernel_kernel
    call enter(held%notes)
    call own(box)
    call enter(c_null_ptr)
  end subroutine

  subroutine relay_operator_callback_apply(x, y, user) bind(C, name="")
    type(c_ptr), value :: x
    type(c_ptr), value :: y
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_operator_callback), pointer :: own
    call c_f_pointer(user, held)
    own => held%operator_callback_apply
    call own(mtn_field(x), mtn_field(y))
  end subroutine

  subroutine relay_position_function_function(position, values, user) bind(C, name="")
    real(c_double), intent(in) :: position(3)
    real(c_double), intent(inout) :: values(*)
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_position_function), pointer :: own
    call c_f_pointer(user, held)
    own => held%position_function_function
    call own(position, values)
  end subroutine

  subroutine relay_task_kernel_kernel(task, user) bind(C, name="")
    type(mtn_task), intent(inout) :: task
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_task_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%task_kernel_kernel
    call own(task)
  end subroutine

  function relay_farm_desc_cost_cost(task, user) result(res) bind(C, name="")
    integer(c_int64_t), value :: task
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_farm_desc_cost), pointer :: own
    real(c_double) :: res
    call c_f_pointer(user, held)
    own => held%farm_desc_cost_cost
    res = own(task)
  end function

  subroutine relay_farm_desc_collect_collect(task, result, bytes, user) bind(C, name="")
    integer(c_int64_t), value :: task
    type(c_ptr), value :: result
    integer(c_int64_t), value :: bytes
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_farm_desc_collect), pointer :: own
    call c_f_pointer(user, held)
    own => held%farm_desc_collect_collect
    call own(task, result, bytes)
  end subroutine

  subroutine relay_operator_callback_residual(x, y, user) bind(C, name="")
    type(c_ptr), value :: x
    type(c_ptr), value :: y
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_operator_callback), pointer :: own
    call c_f_pointer(user, held)
    own => held%operator_callback_residual
    call own(mtn_field(x), mtn_field(y))
  end subroutine

  subroutine relay_jacobian_callback_jacobian(u, matrix, user) bind(C, name="")
    type(c_ptr), value :: u
    type(c_ptr), value :: matrix
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_jacobian_callback), pointer :: own
    call c_f_pointer(user, held)
    own => held%jacobian_callback_jacobian
    call own(mtn_field(u), mtn_matrix(matrix))
  end subroutine

  subroutine relay_time_callback_rate(time, user) bind(C, name="")
    real(c_double), value :: time
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_time_callback), pointer :: own
    call c_f_pointer(user, held)
    own => held%time_callback_rate
    call own(time)
  end subroutine

  subroutine relay_time_callback_hold(time, user) bind(C, name="")
    real(c_double), value :: time
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_time_callback), pointer :: own
    call c_f_pointer(user, held)
    own => held%time_callback_hold
    call own(time)
  end subroutine

  function relay_stage_solver_solve_stage(time, span, user) result(res) bind(C, name="")
    real(c_double), value :: time
    real(c_double), value :: span
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_stage_solver), pointer :: own
    logical(c_bool) :: res
    call c_f_pointer(user, held)
    own => held%stage_solver_solve_stage
    res = own(time, span)
  end function

  subroutine relay_sampler_sampler(cell, rule, values, user) bind(C, name="")
    type(mtn_element), intent(in) :: cell
    type(mtn_rule), intent(in) :: rule
    real(c_double), intent(inout) :: values(*)
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_sampler), pointer :: own
    call c_f_pointer(user, held)
    own => held%sampler_sampler
    call own(cell, rule, values)
  end subroutine

  subroutine relay_tree_bodies_kernel_summarize(leaf, count, bodies, user) bind(C, name="")
    type(mtn_tree_cell), intent(inout) :: leaf
    integer(c_int64_t), value :: count
    real(c_double), intent(in) :: bodies(*)
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_tree_bodies_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%tree_bodies_kernel_summarize
    call own(leaf, count, bodies)
  end subroutine

  subroutine relay_tree_merge_kernel_merge(parent, count, children_moments, user) bind(C, name="")
    type(mtn_tree_cell), intent(inout) :: parent
    integer(c_int64_t), value :: count
    type(c_ptr), intent(in) :: children_moments(*)
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_tree_merge_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%tree_merge_kernel_merge
    call own(parent, count, children_moments)
  end subroutine

  subroutine relay_tree_near_kernel_near(targets, count, sources, user) bind(C, name="")
    type(mtn_tree_group), intent(in) :: targets
    integer(c_int64_t), value :: count
    real(c_double), intent(in) :: sources(*)
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_tree_near_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%tree_near_kernel_near
    call own(targets, count, sources)
  end subroutine

  subroutine relay_tree_far_kernel_far(targets, count, moments, user) bind(C, name="")
    type(mtn_tree_group), intent(in) :: targets
    integer(c_int64_t), value :: count
    type(c_ptr), intent(in) :: moments(*)
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_tree_far_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%tree_far_kernel_far
    call own(targets, count, moments)
  end subroutine

  function relay_grid_fill_value_value(x, user) result(res) bind(C, name="")
    real(c_double), intent(in) :: x(3)
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_grid_fill_value), pointer :: own
    real(c_double) :: res
    call c_f_pointer(user, held)
    own => held%grid_fill_value_value
    res = own(x)
  end function

  subroutine relay_grid_fill_components_values_values(x, values, user) bind(C, name="")
    real(c_double), intent(in) :: x(3)
    real(c_double), intent(inout) :: values(*)
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_grid_fill_components_values), pointer :: own
    call c_f_pointer(user, held)
    own => held%grid_fill_components_values_values
    call own(x, values)
  end subroutine

  subroutine relay_slot_kernel_kernel(range, user) bind(C, name="")
    type(mtn_range), intent(in) :: range
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_slot_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%slot_kernel_kernel
    call enter(held%notes)
    call own(range)
    call enter(c_null_ptr)
  end subroutine

  function relay_adaptive_fill_value_value(x, user) result(res) bind(C, name="")
    real(c_double), intent(in) :: x(3)
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_adaptive_fill_value), pointer :: own
    real(c_double) :: res
    call c_f_pointer(user, held)
    own => held%adaptive_fill_value_value
    res = own(x)
  end function

  subroutine relay_adaptive_fill_components_values_values(x, values, user) bind(C, name="")
    real(c_double), intent(in) :: x(3)
    real(c_double), intent(inout) :: values(*)
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_adaptive_fill_components_values), pointer :: own
    call c_f_pointer(user, held)
    own => held%adaptive_fill_components_values_values
    call own(x, values)
  end subroutine

  subroutine relay_element_kernel_kernel(batch, user) bind(C, name="")
    type(mtn_element_batch), intent(in) :: batch
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_element_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%element_kernel_kernel
    call enter(held%notes)
    call own(batch)
    call enter(c_null_ptr)
  end subroutine

  subroutine relay_cell_kernel_kernel(cells, user) bind(C, name="")
    type(mtn_cells), intent(in) :: cells
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_cell_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%cell_kernel_kernel
    call enter(held%notes)
    call own(cells)
    call enter(c_null_ptr)
  end subroutine

  subroutine relay_range_kernel_kernel(first, end, thread, user) bind(C, name="")
    integer(c_int64_t), value :: first
    integer(c_int64_t), value :: end
    integer(c_int), value :: thread
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_range_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%range_kernel_kernel
    call own(first, end, thread)
  end subroutine

  subroutine relay_dense_kernel_kernel(tile, user) bind(C, name="")
    type(mtn_dense_tile), intent(in) :: tile
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_dense_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%dense_kernel_kernel
    call own(tile)
  end subroutine

  subroutine relay_run_hook_hook(user) bind(C, name="")
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_run_hook), pointer :: own
    call c_f_pointer(user, held)
    own => held%run_hook_hook
    call own()
  end subroutine

  subroutine relay_mode_kernel_kernel(modes, user) bind(C, name="")
    type(mtn_modes), intent(in) :: modes
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_mode_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%mode_kernel_kernel
    call enter(held%notes)
    call own(modes)
    call enter(c_null_ptr)
  end subroutine

  subroutine relay_pair_kernel_kernel(pairs, user) bind(C, name="")
    type(mtn_pairs), intent(in) :: pairs
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_pair_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%pair_kernel_kernel
    call enter(held%notes)
    call own(pairs)
    call enter(c_null_ptr)
  end subroutine

  subroutine relay_pair_sums_kernel_kernel(lanes, user) bind(C, name="")
    type(mtn_pair_lanes), intent(in) :: lanes
    type(c_ptr), value :: user
    type(closure), pointer :: held
    procedure(mtn_pair_sums_kernel), pointer :: own
    call c_f_pointer(user, held)
    own => held%pair_sums_kernel_kernel
    call enter(held%notes)
    call own(lanes)
    call enter(c_null_ptr)
  end subroutine

  function to_mtn_boundary(desc) result(res)
    type(mtn_boundary), intent(in), target :: desc
    type(closure) :: held
    type(c_mtn_boundary) :: res
    res%kind = desc%kind
    res%value = desc%value
    held%box_kernel_kernel => desc%kernel
    if (associated(desc%kernel)) res%kernel = c_funloc(relay_box_kernel_kernel)
    res%user = kept(held)
  end function

  function list_mtn_boundary(room, list) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_boundary), intent(in), target :: list(:)
    type(c_mtn_boundary), pointer :: copies(:)
    integer :: at
    type(c_ptr) :: res
    res = reserve(room, size(list) * (storage_size(copies) / 8))
    call c_f_pointer(res, copies, [size(list)])
    do at = 1, size(list)
      copies(at) = to_mtn_boundary(list(at))
    end do
  end function

  function to_mtn_grid_desc(room, desc) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_grid_desc), intent(in), target :: desc
    type(c_mtn_grid_desc) :: res
    res%size = desc%size
    res%lower = desc%lower
    res%upper = desc%upper
    res%halo = desc%halo
    res%diagonals = desc%diagonals
    res%boundary = desc%boundary
    if (allocated(desc%sides)) res%sides = list_mtn_boundary(room, desc%sides)
    res%process_grid = desc%process_grid
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_grid_field_desc(room, desc) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_grid_field_desc), intent(in), target :: desc
    type(c_mtn_grid_field_desc) :: res
    if (allocated(desc%name)) res%name = c_text(room, desc%name)
    res%type = desc%type
    res%components = desc%components
    res%location = desc%location
    res%boundary = desc%boundary
    if (allocated(desc%sides)) res%sides = list_mtn_boundary(room, desc%sides)
    if (allocated(desc%component_sides)) res%component_sides = list_mtn_boundary(room, &
        desc%component_sides)
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_operator_desc(desc) result(res)
    type(mtn_operator_desc), intent(in), target :: desc
    type(closure) :: held
    type(c_mtn_operator_desc) :: res
    held%operator_callback_apply => desc%apply
    if (associated(desc%apply)) res%apply = c_funloc(relay_operator_callback_apply)
    res%components = desc%components
    res%pointwise = desc%pointwise
    res%diagonal = desc%diagonal
    res%struct_size = c_sizeof(res)
    res%user = kept(held)
  end function

  function to_mtn_solver_desc(room, desc) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_solver_desc), intent(in), target :: desc
    type(c_mtn_solver_desc) :: res
    res%tolerance = desc%tolerance
    res%max_iterations = desc%max_iterations
    res%constant_null_space = desc%constant_null_space
    res%preconditioner = desc%preconditioner
    res%coordinates = desc%coordinates
    res%unsymmetric = desc%unsymmetric
    if (allocated(desc%name)) res%name = c_text(room, desc%name)
    res%monitor = desc%monitor
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_matrix_desc(desc) result(res)
    type(mtn_matrix_desc), intent(in), target :: desc
    type(c_mtn_matrix_desc) :: res
    res%components = desc%components
    if (allocated(desc%offsets)) res%offsets = c_loc(desc%offsets)
    if (allocated(desc%columns)) res%columns = c_loc(desc%columns)
    if (allocated(desc%values)) res%values = c_loc(desc%values)
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_declaration(desc) result(res)
    type(mtn_declaration), intent(in), target :: desc
    type(c_mtn_declaration) :: res
    res%access = desc%access
    res%count = desc%count
    if (allocated(desc%fields)) res%fields = c_loc(desc%fields)
  end function

  function list_mtn_declaration(room, list) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_declaration), intent(in), target :: list(:)
    type(c_mtn_declaration), pointer :: copies(:)
    integer :: at
    type(c_ptr) :: res
    res = reserve(room, size(list) * (storage_size(copies) / 8))
    call c_f_pointer(res, copies, [size(list)])
    do at = 1, size(list)
      copies(at) = to_mtn_declaration(list(at))
    end do
  end function

  function to_mtn_adaptive_desc(desc) result(res)
    type(mtn_adaptive_desc), intent(in), target :: desc
    type(c_mtn_adaptive_desc) :: res
    res%levels = desc%levels
    res%block = desc%block
    res%margin = desc%margin
    res%timed = desc%timed
    res%balancer = desc%balancer
    res%subcycling = desc%subcycling
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_group(room, desc) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_group), intent(in), target :: desc
    type(c_mtn_group) :: res
    if (allocated(desc%name)) res%name = c_text(room, desc%name)
    res%dimension = desc%dimension
    res%tag = desc%tag
  end function

  function list_mtn_group(room, list) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_group), intent(in), target :: list(:)
    type(c_mtn_group), pointer :: copies(:)
    integer :: at
    type(c_ptr) :: res
    res = reserve(room, size(list) * (storage_size(copies) / 8))
    call c_f_pointer(res, copies, [size(list)])
    do at = 1, size(list)
      copies(at) = to_mtn_group(room, list(at))
    end do
  end function

  function to_mtn_element_block(desc) result(res)
    type(mtn_element_block), intent(in), target :: desc
    type(c_mtn_element_block) :: res
    res%shape = desc%shape
    res%count = desc%count
    if (allocated(desc%tags)) res%tags = c_loc(desc%tags)
    if (allocated(desc%nodes)) res%nodes = c_loc(desc%nodes)
    res%group_count = desc%group_count
    if (allocated(desc%groups)) res%groups = c_loc(desc%groups)
  end function

  function list_mtn_element_block(room, list) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_element_block), intent(in), target :: list(:)
    type(c_mtn_element_block), pointer :: copies(:)
    integer :: at
    type(c_ptr) :: res
    res = reserve(room, size(list) * (storage_size(copies) / 8))
    call c_f_pointer(res, copies, [size(list)])
    do at = 1, size(list)
      copies(at) = to_mtn_element_block(list(at))
    end do
  end function

  function to_mtn_mesh_desc(room, desc) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_mesh_desc), intent(in), target :: desc
    type(c_mtn_mesh_desc) :: res
    if (allocated(desc%name)) res%name = c_text(room, desc%name)
    res%node_count = desc%node_count
    if (allocated(desc%node_tags)) res%node_tags = c_loc(desc%node_tags)
    if (allocated(desc%coordinates)) res%coordinates = c_loc(desc%coordinates)
    res%block_count = desc%block_count
    if (allocated(desc%blocks)) res%blocks = list_mtn_element_block(room, desc%blocks)
    res%group_count = desc%group_count
    if (allocated(desc%groups)) res%groups = list_mtn_group(room, desc%groups)
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_program_desc(room, desc) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_program_desc), intent(in), target :: desc
    type(c_mtn_program_desc) :: res
    if (allocated(desc%purpose)) res%purpose = c_text(room, desc%purpose)
    if (allocated(desc%output_suffix)) res%output_suffix = c_text(room, desc%output_suffix)
    res%threads = desc%threads
    if (allocated(desc%other_suffix)) res%other_suffix = c_text(room, desc%other_suffix)
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_dense_desc(room, desc) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_dense_desc), intent(in), target :: desc
    type(c_mtn_dense_desc) :: res
    if (allocated(desc%name)) res%name = c_text(room, desc%name)
    res%rows = desc%rows
    res%columns = desc%columns
    res%block = desc%block
    res%process_grid = desc%process_grid
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_product_desc(desc) result(res)
    type(mtn_product_desc), intent(in), target :: desc
    type(c_mtn_product_desc) :: res
    res%transpose_a = desc%transpose_a
    res%transpose_b = desc%transpose_b
    res%algorithm = desc%algorithm
    res%groups = desc%groups
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_eigen_desc(desc) result(res)
    type(mtn_eigen_desc), intent(in), target :: desc
    type(c_mtn_eigen_desc) :: res
    res%tolerance = desc%tolerance
    res%held = desc%held
    res%coordinates = desc%coordinates
    res%preconditioner = desc%preconditioner
    if (associated(desc%iterations)) res%iterations = c_loc(desc%iterations)
    res%monitor = desc%monitor
    if (associated(desc%roundings)) res%roundings = c_loc(desc%roundings)
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_quadrature_desc(desc) result(res)
    type(mtn_quadrature_desc), intent(in), target :: desc
    type(c_mtn_quadrature_desc) :: res
    res%degree = desc%degree
    res%count = desc%count
    if (allocated(desc%index)) res%index = c_loc(desc%index)
    res%components = desc%components
    if (associated(desc%matrices)) res%matrices = c_loc(desc%matrices)
    if (associated(desc%vectors)) res%vectors = c_loc(desc%vectors)
    res%axisymmetric = desc%axisymmetric
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_hold_desc(desc) result(res)
    type(mtn_hold_desc), intent(in), target :: desc
    type(closure) :: held
    type(c_mtn_hold_desc) :: res
    res%components = desc%components
    res%value = desc%value
    held%position_function_function => desc%function
    if (associated(desc%function)) res%function = c_funloc(relay_position_function_function)
    res%fixed = desc%fixed
    res%between_corners = desc%between_corners
    res%struct_size = c_sizeof(res)
    res%user = kept(held)
  end function

  function to_mtn_exchange_desc(desc) result(res)
    type(mtn_exchange_desc), intent(in), target :: desc
    type(c_mtn_exchange_desc) :: res
    res%arrays = desc%arrays
    if (allocated(desc%entries)) res%entries = c_loc(desc%entries)
    res%reverse = desc%reverse
    res%op = desc%op
    res%transport = desc%transport
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_farm_desc(desc) result(res)
    type(mtn_farm_desc), intent(in), target :: desc
    type(closure) :: held
    type(c_mtn_farm_desc) :: res
    res%tasks = desc%tasks
    held%task_kernel_kernel => desc%kernel
    if (associated(desc%kernel)) res%kernel = c_funloc(relay_task_kernel_kernel)
    held%farm_desc_cost_cost => desc%cost
    if (associated(desc%cost)) res%cost = c_funloc(relay_farm_desc_cost_cost)
    held%farm_desc_collect_collect => desc%collect
    if (associated(desc%collect)) res%collect = c_funloc(relay_farm_desc_collect_collect)
    res%window = desc%window
    res%sums = desc%sums
    res%schedule = desc%schedule
    res%chunk = desc%chunk
    res%dedicated_master = desc%dedicated_master
    res%struct_size = c_sizeof(res)
    res%user = kept(held)
  end function

  function to_mtn_fft_desc(desc) result(res)
    type(mtn_fft_desc), intent(in), target :: desc
    type(c_mtn_fft_desc) :: res
    res%complex_values = desc%complex_values
    res%pencils = desc%pencils
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_poisson_desc(desc) result(res)
    type(mtn_poisson_desc), intent(in), target :: desc
    type(c_mtn_poisson_desc) :: res
    res%spectral = desc%spectral
    res%remove_mean = desc%remove_mean
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_newton_desc(room, desc) result(res)
    type(scratch), intent(inout) :: room
    type(mtn_newton_desc), intent(in), target :: desc
    type(closure) :: held
    type(c_mtn_newton_desc) :: res
    res%loop = desc%loop
    held%operator_callback_residual => desc%residual
    if (associated(desc%residual)) res%residual = c_funloc(relay_operator_callback_residual)
    held%jacobian_callback_jacobian => desc%jacobian
    if (associated(desc%jacobian)) res%jacobian = c_funloc(relay_jacobian_callback_jacobian)
    res%matrix = desc%matrix
    res%held = desc%held
    res%preconditioner = desc%preconditioner
    res%coordinates = desc%coordinates
    res%tolerance = desc%tolerance
    res%scale = desc%scale
    res%max_steps = desc%max_steps
    if (allocated(desc%name)) res%name = c_text(room, desc%name)
    res%monitor = desc%monitor
    res%check = desc%check
    res%struct_size = c_sizeof(res)
    res%user = kept(held)
  end function

  function to_mtn_integrator_desc(desc) result(res)
    type(mtn_integrator_desc), intent(in), target :: desc
    type(closure) :: held
    type(c_mtn_integrator_desc) :: res
    res%method = desc%method
    held%time_callback_rate => desc%rate
    if (associated(desc%rate)) res%rate = c_funloc(relay_time_callback_rate)
    res%loop = desc%loop
    if (associated(desc%time)) res%time = c_loc(desc%time)
    res%tolerance = desc%tolerance
    res%absolute_tolerance = desc%absolute_tolerance
    if (allocated(desc%held)) res%held = c_loc(desc%held)
    held%time_callback_hold => desc%hold
    if (associated(desc%hold)) res%hold = c_funloc(relay_time_callback_hold)
    res%mass = desc%mass
    res%lumped_mass = desc%lumped_mass
    res%stiffness = desc%stiffness
    res%newton = desc%newton
    res%origin = desc%origin
    if (associated(desc%span)) res%span = c_loc(desc%span)
    held%stage_solver_solve_stage => desc%solve_stage
    if (associated(desc%solve_stage)) res%solve_stage = c_funloc(relay_stage_solver_solve_stage)
    if (allocated(desc%remainders)) res%remainders = c_loc(desc%remainders)
    if (associated(desc%level)) res%level = c_loc(desc%level)
    res%struct_size = c_sizeof(res)
    res%user = kept(held)
  end function

  function to_mtn_particles_desc(desc) result(res)
    type(mtn_particles_desc), intent(in), target :: desc
    type(c_mtn_particles_desc) :: res
    res%count = desc%count
    res%decomposition = desc%decomposition
    res%lower = desc%lower
    res%upper = desc%upper
    res%cutoff = desc%cutoff
    res%skin = desc%skin
    res%move_cost = desc%move_cost
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_graph_desc(desc) result(res)
    type(mtn_graph_desc), intent(in), target :: desc
    type(c_mtn_graph_desc) :: res
    res%vertex_count = desc%vertex_count
    if (allocated(desc%ids)) res%ids = c_loc(desc%ids)
    if (allocated(desc%offsets)) res%offsets = c_loc(desc%offsets)
    if (allocated(desc%neighbors)) res%neighbors = c_loc(desc%neighbors)
    if (allocated(desc%weights)) res%weights = c_loc(desc%weights)
    if (allocated(desc%edge_weights)) res%edge_weights = c_loc(desc%edge_weights)
    res%parts = desc%parts
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_recovery_desc(desc) result(res)
    type(mtn_recovery_desc), intent(in), target :: desc
    type(closure) :: held
    type(c_mtn_recovery_desc) :: res
    res%components = desc%components
    held%sampler_sampler => desc%sampler
    if (associated(desc%sampler)) res%sampler = c_funloc(relay_sampler_sampler)
    res%read_count = desc%read_count
    if (allocated(desc%reads)) res%reads = c_loc(desc%reads)
    res%regions = desc%regions
    res%struct_size = c_sizeof(res)
    res%user = kept(held)
  end function

  function to_mtn_stream_desc(desc) result(res)
    type(mtn_stream_desc), intent(in), target :: desc
    type(c_mtn_stream_desc) :: res
    res%from = desc%from
    res%to = desc%to
    res%depth = desc%depth
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_transfer_desc(desc) result(res)
    type(mtn_transfer_desc), intent(in), target :: desc
    type(c_mtn_transfer_desc) :: res
    res%source = desc%source
    res%target = desc%target
    res%fields = desc%fields
    if (allocated(desc%entries)) res%entries = c_loc(desc%entries)
    if (allocated(desc%source_ids)) res%source_ids = c_loc(desc%source_ids)
    res%struct_size = c_sizeof(res)
  end function

  function to_mtn_tree_desc(desc) result(res)
    type(mtn_tree_desc), intent(in), target :: desc
    type(closure) :: held
    type(c_mtn_tree_desc) :: res
    res%source_count = desc%source_count
    res%result_count = desc%result_count
    if (allocated(desc%sources)) res%sources = c_loc(desc%sources)
    if (allocated(desc%results)) res%results = c_loc(desc%results)
    res%moments_size = desc%moments_size
    held%tree_bodies_kernel_summarize => desc%summarize
    if (associated(desc%summarize)) res%summarize = c_funloc(relay_tree_bodies_kernel_summarize)
    held%tree_merge_kernel_merge => desc%merge
    if (associated(desc%merge)) res%merge = c_funloc(relay_tree_merge_kernel_merge)
    held%tree_near_kernel_near => desc%near
    if (associated(desc%near)) res%near = c_funloc(relay_tree_near_kernel_near)
    held%tree_far_kernel_far => desc%far
    if (associated(desc%far)) res%far = c_funloc(relay_tree_far_kernel_far)
    res%theta = desc%theta
    res%struct_size = c_sizeof(res)
    res%user = kept(held)
  end function

  function mtn_box_extents(box, first, size) result(res)
    type(mtn_box), intent(in), target :: box
    type(c_ptr) :: box_c
    integer(c_int64_t), intent(inout), target :: first(3)
    type(c_ptr) :: first_c
    integer(c_int64_t), intent(inout), target :: size(3)
    type(c_ptr) :: size_c
    integer(c_intptr_t) :: res
    box_c = c_loc(box)
    first_c = c_loc(first)
    size_c = c_loc(size)
    res = c_mtn_box_extents(box_c, first_c, size_c)
  end function

  function mtn_grid_create(ctx, desc) result(res)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_grid_desc), target :: desc_copy
    type(mtn_grid_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_grid) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_grid_desc(room, desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_grid_create(ctx%ptr, desc_c)
    call release(room)
  end function

  subroutine mtn_grid_destroy(grid)
    type(mtn_grid), intent(in) :: grid
    call c_mtn_grid_destroy(grid%ptr)
  end subroutine

  function mtn_grid_field(grid, name) result(res)
    type(mtn_grid), intent(in) :: grid
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    type(scratch) :: room
    type(mtn_field) :: res
    name_c = c_text(room, name)
    res%ptr = c_mtn_grid_field(grid%ptr, name_c)
    call release(room)
  end function

  function mtn_grid_field_at(grid, name, location, sides) result(res)
    type(mtn_grid), intent(in) :: grid
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int), intent(in) :: location
    type(mtn_boundary), intent(in), target, optional :: sides(:)
    type(c_ptr) :: sides_c
    type(scratch) :: room
    type(mtn_field) :: res
    name_c = c_text(room, name)
    sides_c = c_null_ptr
    if (present(sides)) sides_c = list_mtn_boundary(room, sides)
    res%ptr = c_mtn_grid_field_at(grid%ptr, name_c, location, sides_c)
    call release(room)
  end function

  function mtn_grid_field_create(grid, desc) result(res)
    type(mtn_grid), intent(in) :: grid
    type(c_mtn_grid_field_desc), target :: desc_copy
    type(mtn_grid_field_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_field) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_grid_field_desc(room, desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_grid_field_create(grid%ptr, desc_c)
    call release(room)
  end function

  subroutine mtn_grid_fill(grid, field, value)
    type(mtn_grid), intent(in) :: grid
    type(mtn_field), intent(in) :: field
    procedure(mtn_grid_fill_value) :: value
    type(closure) :: held
    held%grid_fill_value_value => value
    call c_mtn_grid_fill(grid%ptr, field%ptr, c_funloc(relay_grid_fill_value_value), kept(held))
  end subroutine

  subroutine mtn_grid_fill_components(grid, field, values)
    type(mtn_grid), intent(in) :: grid
    type(mtn_field), intent(in) :: field
    procedure(mtn_grid_fill_components_values) :: values
    type(closure) :: held
    held%grid_fill_components_values_values => values
    call c_mtn_grid_fill_components(grid%ptr, field%ptr, &
        c_funloc(relay_grid_fill_components_values_values), kept(held))
  end subroutine

  function mtn_grid_owned(field) result(res)
    type(mtn_field), intent(in) :: field
    type(c_ptr) :: address
    type(mtn_box), pointer :: res
    address = c_mtn_grid_owned(field%ptr)
    res => null()
    if (c_associated(address)) call c_f_pointer(address, res)
  end function

  function mtn_operator_create(layout, desc) result(res)
    type(mtn_layout), intent(in) :: layout
    type(c_mtn_operator_desc), target :: desc_copy
    type(mtn_operator_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_operator) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_operator_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_operator_create(layout%ptr, desc_c)
  end function

  subroutine mtn_operator_destroy(op)
    type(mtn_operator), intent(in) :: op
    call c_mtn_operator_destroy(op%ptr)
  end subroutine

  subroutine mtn_operator_apply(op, x, y)
    type(mtn_operator), intent(in) :: op
    type(mtn_field), intent(in) :: x
    type(mtn_field), intent(in) :: y
    call c_mtn_operator_apply(op%ptr, x%ptr, y%ptr)
  end subroutine

  subroutine mtn_option_solver(ctx, name, desc)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in), optional :: name
    type(c_ptr) :: name_c
    type(c_mtn_solver_desc), target :: desc_copy
    type(mtn_solver_desc), intent(inout), target :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    name_c = c_null_ptr
    if (present(name)) name_c = c_text(room, name)
    desc_copy = to_mtn_solver_desc(room, desc)
    desc_c = c_loc(desc_copy)
    call c_mtn_option_solver(ctx%ptr, name_c, desc_c)
    desc%tolerance = desc_copy%tolerance
    desc%max_iterations = desc_copy%max_iterations
    desc%constant_null_space = desc_copy%constant_null_space
    desc%preconditioner = desc_copy%preconditioner
    desc%unsymmetric = desc_copy%unsymmetric
    if (c_associated(desc_copy%name)) desc%name = mtn_string(desc_copy%name)
    desc%monitor = desc_copy%monitor
    call release(room)
  end subroutine

  function mtn_operator_solver(system, preconditioner, desc) result(res)
    type(mtn_operator), intent(in) :: system
    type(mtn_operator), intent(in), optional :: preconditioner
    type(c_ptr) :: preconditioner_c
    type(c_mtn_solver_desc), target :: desc_copy
    type(mtn_solver_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_solver) :: res
    preconditioner_c = c_null_ptr
    if (present(preconditioner)) preconditioner_c = preconditioner%ptr
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_solver_desc(room, desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_operator_solver(system%ptr, preconditioner_c, desc_c)
    call release(room)
  end function

  subroutine mtn_solver_destroy(solver)
    type(mtn_solver), intent(in) :: solver
    call c_mtn_solver_destroy(solver%ptr)
  end subroutine

  subroutine mtn_solver_set_tolerance(solver, tolerance)
    type(mtn_solver), intent(in) :: solver
    real(c_double), intent(in) :: tolerance
    call c_mtn_solver_set_tolerance(solver%ptr, tolerance)
  end subroutine

  function mtn_solver_solve(solver, b, x) result(res)
    type(mtn_solver), intent(in) :: solver
    type(mtn_field), intent(in) :: b
    type(mtn_field), intent(in) :: x
    logical :: res
    res = c_mtn_solver_solve(solver%ptr, b%ptr, x%ptr)
  end function

  function mtn_solver_iterations(solver) result(res)
    type(mtn_solver), intent(in) :: solver
    integer(c_int64_t) :: res
    res = c_mtn_solver_iterations(solver%ptr)
  end function

  function mtn_solver_residual(solver) result(res)
    type(mtn_solver), intent(in) :: solver
    real(c_double) :: res
    res = c_mtn_solver_residual(solver%ptr)
  end function

  function mtn_solver_outcome_code(solver) result(res)
    type(mtn_solver), intent(in) :: solver
    integer(c_int) :: res
    res = c_mtn_solver_outcome_code(solver%ptr)
  end function

  function mtn_solver_outcome(solver) result(res)
    type(mtn_solver), intent(in) :: solver
    character(:), allocatable :: res
    res = mtn_string(c_mtn_solver_outcome(solver%ptr))
  end function

  function mtn_solver_method(solver) result(res)
    type(mtn_solver), intent(in) :: solver
    character(:), allocatable :: res
    res = mtn_string(c_mtn_solver_method(solver%ptr))
  end function

  function mtn_matrix_create(layout, desc) result(res)
    type(mtn_layout), intent(in) :: layout
    type(c_mtn_matrix_desc), target :: desc_copy
    type(mtn_matrix_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_matrix) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_matrix_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_matrix_create(layout%ptr, desc_c)
  end function

  subroutine mtn_matrix_destroy(matrix)
    type(mtn_matrix), intent(in) :: matrix
    call c_mtn_matrix_destroy(matrix%ptr)
  end subroutine

  subroutine mtn_matrix_apply(matrix, x, y)
    type(mtn_matrix), intent(in) :: matrix
    type(mtn_field), intent(in) :: x
    type(mtn_field), intent(in) :: y
    call c_mtn_matrix_apply(matrix%ptr, x%ptr, y%ptr)
  end subroutine

  subroutine mtn_matrix_zero(matrix)
    type(mtn_matrix), intent(in) :: matrix
    call c_mtn_matrix_zero(matrix%ptr)
  end subroutine

  subroutine mtn_matrix_scale(matrix, a)
    type(mtn_matrix), intent(in) :: matrix
    real(c_double), intent(in) :: a
    call c_mtn_matrix_scale(matrix%ptr, a)
  end subroutine

  subroutine mtn_matrix_add(matrix, a, other)
    type(mtn_matrix), intent(in) :: matrix
    real(c_double), intent(in) :: a
    type(mtn_matrix), intent(in) :: other
    call c_mtn_matrix_add(matrix%ptr, a, other%ptr)
  end subroutine

  subroutine mtn_matrix_add_diagonal(matrix, a, diagonal)
    type(mtn_matrix), intent(in) :: matrix
    real(c_double), intent(in) :: a
    type(mtn_field), intent(in) :: diagonal
    call c_mtn_matrix_add_diagonal(matrix%ptr, a, diagonal%ptr)
  end subroutine

  subroutine matrix_add_by_slot_0(matrix, count, rows, columns, values)
    type(mtn_matrix), intent(in) :: matrix
    integer(c_int64_t), intent(in) :: count
    integer(c_int64_t), intent(in), target :: rows(*)
    type(c_ptr) :: rows_c
    integer(c_int64_t), intent(in), target :: columns(*)
    type(c_ptr) :: columns_c
    real(c_double), intent(in), target :: values(*)
    type(c_ptr) :: values_c
    rows_c = c_loc(rows)
    columns_c = c_loc(columns)
    values_c = c_loc(values)
    call c_mtn_matrix_add_by_slot(matrix%ptr, count, rows_c, columns_c, values_c)
  end subroutine

  subroutine matrix_add_by_slot_1(matrix, count, rows, columns, values)
    type(mtn_matrix), intent(in) :: matrix
    integer(c_int32_t), intent(in) :: count
    integer(c_int64_t), intent(in), target :: rows(*)
    type(c_ptr) :: rows_c
    integer(c_int64_t), intent(in), target :: columns(*)
    type(c_ptr) :: columns_c
    real(c_double), intent(in), target :: values(*)
    type(c_ptr) :: values_c
    rows_c = c_loc(rows)
    columns_c = c_loc(columns)
    values_c = c_loc(values)
    call c_mtn_matrix_add_by_slot(matrix%ptr, int(count, c_int64_t), rows_c, columns_c, values_c)
  end subroutine

  subroutine matrix_add_by_id_0(matrix, count, rows, columns, values)
    type(mtn_matrix), intent(in) :: matrix
    integer(c_int64_t), intent(in) :: count
    integer(c_int64_t), intent(in), target :: rows(*)
    type(c_ptr) :: rows_c
    integer(c_int64_t), intent(in), target :: columns(*)
    type(c_ptr) :: columns_c
    real(c_double), intent(in), target :: values(*)
    type(c_ptr) :: values_c
    rows_c = c_loc(rows)
    columns_c = c_loc(columns)
    values_c = c_loc(values)
    call c_mtn_matrix_add_by_id(matrix%ptr, count, rows_c, columns_c, values_c)
  end subroutine

  subroutine matrix_add_by_id_1(matrix, count, rows, columns, values)
    type(mtn_matrix), intent(in) :: matrix
    integer(c_int32_t), intent(in) :: count
    integer(c_int64_t), intent(in), target :: rows(*)
    type(c_ptr) :: rows_c
    integer(c_int64_t), intent(in), target :: columns(*)
    type(c_ptr) :: columns_c
    real(c_double), intent(in), target :: values(*)
    type(c_ptr) :: values_c
    rows_c = c_loc(rows)
    columns_c = c_loc(columns)
    values_c = c_loc(values)
    call c_mtn_matrix_add_by_id(matrix%ptr, int(count, c_int64_t), rows_c, columns_c, values_c)
  end subroutine

  subroutine mtn_matrix_constrain(matrix, fixed, x, b)
    type(mtn_matrix), intent(in) :: matrix
    type(mtn_field), intent(in) :: fixed
    type(mtn_field), intent(in) :: x
    type(mtn_field), intent(in) :: b
    call c_mtn_matrix_constrain(matrix%ptr, fixed%ptr, x%ptr, b%ptr)
  end subroutine

  subroutine mtn_matrix_confine(matrix, projectors, weight)
    type(mtn_matrix), intent(in) :: matrix
    type(mtn_field), intent(in) :: projectors
    real(c_double), intent(in) :: weight
    call c_mtn_matrix_confine(matrix%ptr, projectors%ptr, weight)
  end subroutine

  function mtn_matrix_operator(matrix) result(res)
    type(mtn_matrix), intent(in) :: matrix
    type(mtn_operator) :: res
    res%ptr = c_mtn_matrix_operator(matrix%ptr)
  end function

  function mtn_matrix_preconditioner(matrix, desc) result(res)
    type(mtn_matrix), intent(in) :: matrix
    type(c_mtn_solver_desc), target :: desc_copy
    type(mtn_solver_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_operator) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_solver_desc(room, desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_matrix_preconditioner(matrix%ptr, desc_c)
    call release(room)
  end function

  function mtn_solver_create(matrix, desc) result(res)
    type(mtn_matrix), intent(in) :: matrix
    type(c_mtn_solver_desc), target :: desc_copy
    type(mtn_solver_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_solver) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_solver_desc(room, desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_solver_create(matrix%ptr, desc_c)
    call release(room)
  end function

  function mtn_grid_loop(grid, kernel) result(res)
    type(mtn_grid), intent(in) :: grid
    procedure(mtn_box_kernel) :: kernel
    type(closure) :: held
    type(mtn_loop) :: res
    held%box_kernel_kernel => kernel
    held%notes = blank_notes()
    res%ptr = c_mtn_grid_loop(grid%ptr, c_funloc(relay_box_kernel_kernel), kept(held))
    call attach(held%notes, res)
  end function

  function mtn_layout_loop(layout, kernel) result(res)
    type(mtn_layout), intent(in) :: layout
    procedure(mtn_slot_kernel) :: kernel
    type(closure) :: held
    type(mtn_loop) :: res
    held%slot_kernel_kernel => kernel
    held%notes = blank_notes()
    res%ptr = c_mtn_layout_loop(layout%ptr, c_funloc(relay_slot_kernel_kernel), kept(held))
    call attach(held%notes, res)
  end function

  subroutine mtn_loop_destroy(loop)
    type(mtn_loop), intent(in) :: loop
    call c_mtn_loop_destroy(loop%ptr)
    call detach(loop)
  end subroutine

  subroutine mtn_loop_reads(loop, field)
    type(mtn_loop), intent(in) :: loop
    type(mtn_field), intent(in) :: field
    call c_mtn_loop_reads(loop%ptr, field%ptr)
    call note(loop, MTN_READ_ACCESS, [field])
  end subroutine

  subroutine mtn_loop_reads_pointwise(loop, field)
    type(mtn_loop), intent(in) :: loop
    type(mtn_field), intent(in) :: field
    call c_mtn_loop_reads_pointwise(loop%ptr, field%ptr)
    call note(loop, MTN_POINTWISE_READ_ACCESS, [field])
  end subroutine

  subroutine mtn_loop_writes(loop, field)
    type(mtn_loop), intent(in) :: loop
    type(mtn_field), intent(in) :: field
    call c_mtn_loop_writes(loop%ptr, field%ptr)
    call note(loop, MTN_WRITE_ACCESS, [field])
  end subroutine

  subroutine mtn_loop_updates(loop, field)
    type(mtn_loop), intent(in) :: loop
    type(mtn_field), intent(in) :: field
    call c_mtn_loop_updates(loop%ptr, field%ptr)
    call note(loop, MTN_UPDATE_ACCESS, [field])
  end subroutine

  subroutine mtn_loop_updates_pointwise(loop, field)
    type(mtn_loop), intent(in) :: loop
    type(mtn_field), intent(in) :: field
    call c_mtn_loop_updates_pointwise(loop%ptr, field%ptr)
    call note(loop, MTN_POINTWISE_UPDATE_ACCESS, [field])
  end subroutine

  subroutine mtn_loop_rotates(loop, field, old)
    type(mtn_loop), intent(in) :: loop
    type(mtn_field), intent(in) :: field
    type(mtn_field), intent(in) :: old
    call c_mtn_loop_rotates(loop%ptr, field%ptr, old%ptr)
    call note(loop, MTN_ROTATE_ACCESS, [field, old])
  end subroutine

  function mtn_loop_uses(loop, count, declarations) result(res)
    type(mtn_loop), intent(in) :: loop
    integer(c_int), intent(in) :: count
    type(mtn_declaration), intent(in), target :: declarations(:)
    type(c_ptr) :: declarations_c
    type(scratch) :: room
    type(mtn_loop) :: res
    declarations_c = list_mtn_declaration(room, declarations)
    res%ptr = c_mtn_loop_uses(loop%ptr, count, declarations_c)
    call note_all(loop, declarations(:count))
    call release(room)
  end function

  function mtn_loop_reduces(loop, op) result(res)
    type(mtn_loop), intent(in) :: loop
    integer(c_int), intent(in) :: op
    integer(c_int) :: res
    res = c_mtn_loop_reduces(loop%ptr, op)
  end function

  function mtn_loop_integrates(loop) result(res)
    type(mtn_loop), intent(in) :: loop
    integer(c_int) :: res
    res = c_mtn_loop_integrates(loop%ptr)
  end function

  subroutine mtn_loop_only(loop, mask)
    type(mtn_loop), intent(in) :: loop
    type(mtn_field), intent(in), optional :: mask
    type(c_ptr) :: mask_c
    mask_c = c_null_ptr
    if (present(mask)) mask_c = mask%ptr
    call c_mtn_loop_only(loop%ptr, mask_c)
  end subroutine

  subroutine loop_iterate_0(loop, steps)
    type(mtn_loop), intent(in) :: loop
    integer(c_int64_t), intent(in) :: steps
    call c_mtn_loop_iterate(loop%ptr, steps)
  end subroutine

  subroutine loop_iterate_1(loop, steps)
    type(mtn_loop), intent(in) :: loop
    integer(c_int32_t), intent(in) :: steps
    call c_mtn_loop_iterate(loop%ptr, int(steps, c_int64_t))
  end subroutine

  function mtn_loop_result(loop, reduction) result(res)
    type(mtn_loop), intent(in) :: loop
    integer(c_int), intent(in) :: reduction
    real(c_double) :: res
    res = c_mtn_loop_result(loop%ptr, reduction)
  end function

  function mtn_loop_evaluate(loop, op) result(res)
    type(mtn_loop), intent(in) :: loop
    integer(c_int), intent(in) :: op
    real(c_double) :: res
    res = c_mtn_loop_evaluate(loop%ptr, op)
  end function

  function mtn_loop_operator(loop) result(res)
    type(mtn_loop), intent(in) :: loop
    type(mtn_operator) :: res
    res%ptr = c_mtn_loop_operator(loop%ptr)
  end function

  function mtn_loop_matrix(loop) result(res)
    type(mtn_loop), intent(in) :: loop
    type(mtn_matrix) :: res
    res%ptr = c_mtn_loop_matrix(loop%ptr)
  end function

  function mtn_loop_solver(loop, desc) result(res)
    type(mtn_loop), intent(in) :: loop
    type(c_mtn_solver_desc), target :: desc_copy
    type(mtn_solver_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_solver) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_solver_desc(room, desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_loop_solver(loop%ptr, desc_c)
    call release(room)
  end function

  function mtn_adaptive_create(ctx, coarsest, desc) result(res)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_grid_desc), target :: coarsest_copy
    type(mtn_grid_desc), intent(in), target, optional :: coarsest
    type(c_ptr) :: coarsest_c
    type(c_mtn_adaptive_desc), target :: desc_copy
    type(mtn_adaptive_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_adaptive) :: res
    coarsest_c = c_null_ptr
    if (present(coarsest)) coarsest_copy = to_mtn_grid_desc(room, coarsest)
    if (present(coarsest)) coarsest_c = c_loc(coarsest_copy)
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_adaptive_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_adaptive_create(ctx%ptr, coarsest_c, desc_c)
    call release(room)
  end function

  subroutine mtn_adaptive_destroy(grid)
    type(mtn_adaptive), intent(in) :: grid
    call c_mtn_adaptive_destroy(grid%ptr)
  end subroutine

  function mtn_adaptive_field(grid, name) result(res)
    type(mtn_adaptive), intent(in) :: grid
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    type(scratch) :: room
    type(mtn_field) :: res
    name_c = c_text(room, name)
    res%ptr = c_mtn_adaptive_field(grid%ptr, name_c)
    call release(room)
  end function

  function mtn_adaptive_field_create(grid, desc) result(res)
    type(mtn_adaptive), intent(in) :: grid
    type(c_mtn_grid_field_desc), target :: desc_copy
    type(mtn_grid_field_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_field) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_grid_field_desc(room, desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_adaptive_field_create(grid%ptr, desc_c)
    call release(room)
  end function

  subroutine mtn_adaptive_fill(grid, field, value)
    type(mtn_adaptive), intent(in) :: grid
    type(mtn_field), intent(in) :: field
    procedure(mtn_adaptive_fill_value) :: value
    type(closure) :: held
    held%adaptive_fill_value_value => value
    call c_mtn_adaptive_fill(grid%ptr, field%ptr, c_funloc(relay_adaptive_fill_value_value), &
        kept(held))
  end subroutine

  subroutine mtn_adaptive_fill_components(grid, field, values)
    type(mtn_adaptive), intent(in) :: grid
    type(mtn_field), intent(in) :: field
    procedure(mtn_adaptive_fill_components_values) :: values
    type(closure) :: held
    held%adaptive_fill_components_values_values => values
    call c_mtn_adaptive_fill_components(grid%ptr, field%ptr, &
        c_funloc(relay_adaptive_fill_components_values_values), kept(held))
  end subroutine

  function mtn_adaptive_integral(grid, field, component) result(res)
    type(mtn_adaptive), intent(in) :: grid
    type(mtn_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    real(c_double) :: res
    res = c_mtn_adaptive_integral(grid%ptr, field%ptr, component)
  end function

  subroutine mtn_adaptive_sample(to, from)
    type(mtn_field), intent(in) :: to
    type(mtn_field), intent(in) :: from
    call c_mtn_adaptive_sample(to%ptr, from%ptr)
  end subroutine

  function mtn_adaptive_loop(grid, kernel) result(res)
    type(mtn_adaptive), intent(in) :: grid
    procedure(mtn_box_kernel) :: kernel
    type(closure) :: held
    type(mtn_loop) :: res
    held%box_kernel_kernel => kernel
    held%notes = blank_notes()
    res%ptr = c_mtn_adaptive_loop(grid%ptr, c_funloc(relay_box_kernel_kernel), kept(held))
    call attach(held%notes, res)
  end function

  function mtn_adaptive_flux_loop(grid, kernel) result(res)
    type(mtn_adaptive), intent(in) :: grid
    procedure(mtn_box_kernel) :: kernel
    type(closure) :: held
    type(mtn_loop) :: res
    held%box_kernel_kernel => kernel
    held%notes = blank_notes()
    res%ptr = c_mtn_adaptive_flux_loop(grid%ptr, c_funloc(relay_box_kernel_kernel), kept(held))
    call attach(held%notes, res)
  end function

  function mtn_adaptive_regrid(grid, tags) result(res)
    type(mtn_adaptive), intent(in) :: grid
    type(mtn_loop), intent(in) :: tags
    logical :: res
    res = c_mtn_adaptive_regrid(grid%ptr, tags%ptr)
  end function

  function mtn_adaptive_refine(grid, tags) result(res)
    type(mtn_adaptive), intent(in) :: grid
    type(mtn_loop), intent(in) :: tags
    logical :: res
    res = c_mtn_adaptive_refine(grid%ptr, tags%ptr)
  end function

  function mtn_adaptive_gradient_tags(grid, field, component, absolute, relative) result(res)
    type(mtn_adaptive), intent(in) :: grid
    type(mtn_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    real(c_double), intent(in) :: absolute
    real(c_double), intent(in) :: relative
    type(mtn_loop) :: res
    res%ptr = c_mtn_adaptive_gradient_tags(grid%ptr, field%ptr, component, absolute, relative)
  end function

  function mtn_adaptive_cells(grid) result(res)
    type(mtn_adaptive), intent(in) :: grid
    integer(c_int64_t) :: res
    res = c_mtn_adaptive_cells(grid%ptr)
  end function

  function mtn_adaptive_block_count(grid) result(res)
    type(mtn_adaptive), intent(in) :: grid
    integer(c_int64_t) :: res
    res = c_mtn_adaptive_block_count(grid%ptr)
  end function

  function adaptive_block_0(grid, block) result(res)
    type(mtn_adaptive), intent(in) :: grid
    integer(c_int64_t), intent(in) :: block
    type(mtn_box) :: res
    res = c_mtn_adaptive_block(grid%ptr, block)
  end function

  function adaptive_block_1(grid, block) result(res)
    type(mtn_adaptive), intent(in) :: grid
    integer(c_int32_t), intent(in) :: block
    type(mtn_box) :: res
    res = c_mtn_adaptive_block(grid%ptr, int(block, c_int64_t))
  end function

  subroutine mtn_adaptive_move(grid, owners)
    type(mtn_adaptive), intent(in) :: grid
    integer(c_int), intent(in), target :: owners(*)
    type(c_ptr) :: owners_c
    owners_c = c_loc(owners)
    call c_mtn_adaptive_move(grid%ptr, owners_c)
  end subroutine

  function mtn_adaptive_imbalance(grid) result(res)
    type(mtn_adaptive), intent(in) :: grid
    real(c_double) :: res
    res = c_mtn_adaptive_imbalance(grid%ptr)
  end function

  subroutine mtn_adaptive_report(grid)
    type(mtn_adaptive), intent(in) :: grid
    call c_mtn_adaptive_report(grid%ptr)
  end subroutine

  subroutine mtn_tally_start(tally, op)
    type(mtn_tally), intent(inout), target :: tally
    type(c_ptr) :: tally_c
    integer(c_int), intent(in) :: op
    tally_c = c_loc(tally)
    call c_mtn_tally_start(tally_c, op)
  end subroutine

  subroutine tally_add_0(tally, count, terms)
    type(mtn_tally), intent(inout), target :: tally
    type(c_ptr) :: tally_c
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(in), target :: terms(*)
    type(c_ptr) :: terms_c
    tally_c = c_loc(tally)
    terms_c = c_loc(terms)
    call c_mtn_tally_add(tally_c, count, terms_c)
  end subroutine

  subroutine tally_add_1(tally, count, terms)
    type(mtn_tally), intent(inout), target :: tally
    type(c_ptr) :: tally_c
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(in), target :: terms(*)
    type(c_ptr) :: terms_c
    tally_c = c_loc(tally)
    terms_c = c_loc(terms)
    call c_mtn_tally_add(tally_c, int(count, c_int64_t), terms_c)
  end subroutine

  subroutine tally_add_products_0(tally, count, x, y)
    type(mtn_tally), intent(inout), target :: tally
    type(c_ptr) :: tally_c
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(in), target :: x(*)
    type(c_ptr) :: x_c
    real(c_double), intent(in), target :: y(*)
    type(c_ptr) :: y_c
    tally_c = c_loc(tally)
    x_c = c_loc(x)
    y_c = c_loc(y)
    call c_mtn_tally_add_products(tally_c, count, x_c, y_c)
  end subroutine

  subroutine tally_add_products_1(tally, count, x, y)
    type(mtn_tally), intent(inout), target :: tally
    type(c_ptr) :: tally_c
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(in), target :: x(*)
    type(c_ptr) :: x_c
    real(c_double), intent(in), target :: y(*)
    type(c_ptr) :: y_c
    tally_c = c_loc(tally)
    x_c = c_loc(x)
    y_c = c_loc(y)
    call c_mtn_tally_add_products(tally_c, int(count, c_int64_t), x_c, y_c)
  end subroutine

  subroutine mtn_tally_merge(tally, other)
    type(mtn_tally), intent(inout), target :: tally
    type(c_ptr) :: tally_c
    type(mtn_tally), intent(in), target :: other
    type(c_ptr) :: other_c
    tally_c = c_loc(tally)
    other_c = c_loc(other)
    call c_mtn_tally_merge(tally_c, other_c)
  end subroutine

  function mtn_tally_value(tally) result(res)
    type(mtn_tally), intent(in), target :: tally
    type(c_ptr) :: tally_c
    real(c_double) :: res
    tally_c = c_loc(tally)
    res = c_mtn_tally_value(tally_c)
  end function

  subroutine mtn_tally_reduce(ctx, count, tallies, values)
    type(mtn_context), intent(in) :: ctx
    integer(c_int), intent(in) :: count
    type(mtn_tally), intent(in), target :: tallies(*)
    type(c_ptr) :: tallies_c
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    tallies_c = c_loc(tallies)
    values_c = c_loc(values)
    call c_mtn_tally_reduce(ctx%ptr, count, tallies_c, values_c)
  end subroutine

  function mtn_tallies_create(ctx, count, op) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int), intent(in) :: count
    integer(c_int), intent(in) :: op
    type(mtn_tallies) :: res
    res%ptr = c_mtn_tallies_create(ctx%ptr, count, op)
  end function

  subroutine mtn_tallies_destroy(set)
    type(mtn_tallies), intent(in) :: set
    call c_mtn_tallies_destroy(set%ptr)
  end subroutine

  function mtn_tallies_of(set, thread) result(res)
    type(mtn_tallies), intent(in) :: set
    integer(c_int), intent(in) :: thread
    type(c_ptr) :: address
    type(mtn_tally), pointer, contiguous :: flat(:)
    type(mtn_tally), pointer, contiguous :: res(:)
    address = c_mtn_tallies_of(set%ptr, thread)
    res => null()
    if (.not. c_associated(address)) return
    call c_f_pointer(address, flat, [int(unknown - 1 + 1, c_int64_t)])
    res(1:unknown) => flat
  end function

  subroutine mtn_tallies_reduce(set, values)
    type(mtn_tallies), intent(in) :: set
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_tallies_reduce(set%ptr, values_c)
  end subroutine

  function layout_create_0(ctx, owned, owned_ids, ghosts, ghost_ids) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int64_t), intent(in) :: owned
    integer(c_int64_t), intent(in), target :: owned_ids(*)
    type(c_ptr) :: owned_ids_c
    integer(c_int64_t), intent(in) :: ghosts
    integer(c_int64_t), intent(in), target :: ghost_ids(*)
    type(c_ptr) :: ghost_ids_c
    type(mtn_layout) :: res
    owned_ids_c = c_loc(owned_ids)
    ghost_ids_c = c_loc(ghost_ids)
    res%ptr = c_mtn_layout_create(ctx%ptr, owned, owned_ids_c, ghosts, ghost_ids_c)
  end function

  function layout_create_1(ctx, owned, owned_ids, ghosts, ghost_ids) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int32_t), intent(in) :: owned
    integer(c_int64_t), intent(in), target :: owned_ids(*)
    type(c_ptr) :: owned_ids_c
    integer(c_int64_t), intent(in) :: ghosts
    integer(c_int64_t), intent(in), target :: ghost_ids(*)
    type(c_ptr) :: ghost_ids_c
    type(mtn_layout) :: res
    owned_ids_c = c_loc(owned_ids)
    ghost_ids_c = c_loc(ghost_ids)
    res%ptr = c_mtn_layout_create(ctx%ptr, int(owned, c_int64_t), owned_ids_c, ghosts, &
        ghost_ids_c)
  end function

  function layout_create_2(ctx, owned, owned_ids, ghosts, ghost_ids) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int64_t), intent(in) :: owned
    integer(c_int64_t), intent(in), target :: owned_ids(*)
    type(c_ptr) :: owned_ids_c
    integer(c_int32_t), intent(in) :: ghosts
    integer(c_int64_t), intent(in), target :: ghost_ids(*)
    type(c_ptr) :: ghost_ids_c
    type(mtn_layout) :: res
    owned_ids_c = c_loc(owned_ids)
    ghost_ids_c = c_loc(ghost_ids)
    res%ptr = c_mtn_layout_create(ctx%ptr, owned, owned_ids_c, int(ghosts, c_int64_t), &
        ghost_ids_c)
  end function

  function layout_create_3(ctx, owned, owned_ids, ghosts, ghost_ids) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int32_t), intent(in) :: owned
    integer(c_int64_t), intent(in), target :: owned_ids(*)
    type(c_ptr) :: owned_ids_c
    integer(c_int32_t), intent(in) :: ghosts
    integer(c_int64_t), intent(in), target :: ghost_ids(*)
    type(c_ptr) :: ghost_ids_c
    type(mtn_layout) :: res
    owned_ids_c = c_loc(owned_ids)
    ghost_ids_c = c_loc(ghost_ids)
    res%ptr = c_mtn_layout_create(ctx%ptr, int(owned, c_int64_t), owned_ids_c, int(ghosts, &
        c_int64_t), ghost_ids_c)
  end function

  subroutine mtn_layout_destroy(layout)
    type(mtn_layout), intent(in) :: layout
    call c_mtn_layout_destroy(layout%ptr)
  end subroutine

  function mtn_layout_owned(layout) result(res)
    type(mtn_layout), intent(in) :: layout
    integer(c_int64_t) :: res
    res = c_mtn_layout_owned(layout%ptr)
  end function

  function mtn_layout_slots(layout) result(res)
    type(mtn_layout), intent(in) :: layout
    integer(c_int64_t) :: res
    res = c_mtn_layout_slots(layout%ptr)
  end function

  function mtn_layout_total(layout) result(res)
    type(mtn_layout), intent(in) :: layout
    integer(c_int64_t) :: res
    res = c_mtn_layout_total(layout%ptr)
  end function

  function layout_id_0(layout, slot) result(res)
    type(mtn_layout), intent(in) :: layout
    integer(c_int64_t), intent(in) :: slot
    integer(c_int64_t) :: res
    res = c_mtn_layout_id(layout%ptr, slot)
  end function

  function layout_id_1(layout, slot) result(res)
    type(mtn_layout), intent(in) :: layout
    integer(c_int32_t), intent(in) :: slot
    integer(c_int64_t) :: res
    res = c_mtn_layout_id(layout%ptr, int(slot, c_int64_t))
  end function

  function mtn_layout_span_count(layout) result(res)
    type(mtn_layout), intent(in) :: layout
    integer(c_int64_t) :: res
    res = c_mtn_layout_span_count(layout%ptr)
  end function

  function layout_span_0(layout, index) result(res)
    type(mtn_layout), intent(in) :: layout
    integer(c_int64_t), intent(in) :: index
    type(mtn_span) :: res
    res = c_mtn_layout_span(layout%ptr, index)
  end function

  function layout_span_1(layout, index) result(res)
    type(mtn_layout), intent(in) :: layout
    integer(c_int32_t), intent(in) :: index
    type(mtn_span) :: res
    res = c_mtn_layout_span(layout%ptr, int(index, c_int64_t))
  end function

  subroutine mtn_layout_migrate(layout, owners)
    type(mtn_layout), intent(in) :: layout
    integer(c_int), intent(in), target :: owners(*)
    type(c_ptr) :: owners_c
    owners_c = c_loc(owners)
    call c_mtn_layout_migrate(layout%ptr, owners_c)
  end subroutine

  function mtn_layout_plan(layout) result(res)
    type(mtn_layout), intent(in) :: layout
    type(mtn_plan) :: res
    res%ptr = c_mtn_layout_plan(layout%ptr)
  end function

  function mtn_field_create(layout, name, type, components) result(res)
    type(mtn_layout), intent(in) :: layout
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: components
    type(scratch) :: room
    type(mtn_field) :: res
    name_c = c_text(room, name)
    res%ptr = c_mtn_field_create(layout%ptr, name_c, type, components)
    call release(room)
  end function

  subroutine mtn_field_destroy(field)
    type(mtn_field), intent(in) :: field
    call c_mtn_field_destroy(field%ptr)
  end subroutine

  subroutine mtn_field_name_components(field, names)
    type(mtn_field), intent(in) :: field
    character(*), intent(in) :: names
    type(c_ptr) :: names_c
    type(scratch) :: room
    names_c = c_text(room, names)
    call c_mtn_field_name_components(field%ptr, names_c)
    call release(room)
  end subroutine

  function mtn_field_layout(field) result(res)
    type(mtn_field), intent(in) :: field
    type(mtn_layout) :: res
    res%ptr = c_mtn_field_layout(field%ptr)
  end function

  function mtn_field_name(field) result(res)
    type(mtn_field), intent(in) :: field
    character(:), allocatable :: res
    res = mtn_string(c_mtn_field_name(field%ptr))
  end function

  function mtn_field_type(field) result(res)
    type(mtn_field), intent(in) :: field
    integer(c_int) :: res
    res = c_mtn_field_type(field%ptr)
  end function

  function mtn_field_components(field) result(res)
    type(mtn_field), intent(in) :: field
    integer(c_int) :: res
    res = c_mtn_field_components(field%ptr)
  end function

  function mtn_field_component_names(field) result(res)
    type(mtn_field), intent(in) :: field
    character(:), allocatable :: res
    res = mtn_string(c_mtn_field_component_names(field%ptr))
  end function

  function mtn_field_view(field) result(res)
    type(mtn_field), intent(in) :: field
    type(c_ptr) :: res
    res = c_mtn_field_view(field%ptr)
  end function

  function mtn_field_edit(field) result(res)
    type(mtn_field), intent(in) :: field
    type(c_ptr) :: res
    res = c_mtn_field_edit(field%ptr)
  end function

  function mtn_field_data(field) result(res)
    type(mtn_field), intent(in) :: field
    type(c_ptr) :: res
    res = c_mtn_field_data(field%ptr)
  end function

  subroutine mtn_field_update_ghosts(field)
    type(mtn_field), intent(in) :: field
    call c_mtn_field_update_ghosts(field%ptr)
  end subroutine

  function mtn_field_sum(field) result(res)
    type(mtn_field), intent(in) :: field
    real(c_double) :: res
    res = c_mtn_field_sum(field%ptr)
  end function

  function mtn_field_min(field) result(res)
    type(mtn_field), intent(in) :: field
    real(c_double) :: res
    res = c_mtn_field_min(field%ptr)
  end function

  function mtn_field_max(field) result(res)
    type(mtn_field), intent(in) :: field
    real(c_double) :: res
    res = c_mtn_field_max(field%ptr)
  end function

  function mtn_field_dot(x, y) result(res)
    type(mtn_field), intent(in) :: x
    type(mtn_field), intent(in) :: y
    real(c_double) :: res
    res = c_mtn_field_dot(x%ptr, y%ptr)
  end function

  subroutine mtn_field_tally(x, y, tally)
    type(mtn_field), intent(in) :: x
    type(mtn_field), intent(in), optional :: y
    type(c_ptr) :: y_c
    type(mtn_tally), intent(inout), target :: tally
    type(c_ptr) :: tally_c
    y_c = c_null_ptr
    if (present(y)) y_c = y%ptr
    tally_c = c_loc(tally)
    call c_mtn_field_tally(x%ptr, y_c, tally_c)
  end subroutine

  function mtn_field_digest(count, fields) result(res)
    integer(c_int), intent(in) :: count
    type(mtn_field), intent(in), target :: fields(*)
    type(c_ptr) :: fields_c
    integer(c_int64_t) :: res
    fields_c = c_loc(fields)
    res = c_mtn_field_digest(count, fields_c)
  end function

  subroutine mtn_field_fill(x, value)
    type(mtn_field), intent(in) :: x
    real(c_double), intent(in) :: value
    call c_mtn_field_fill(x%ptr, value)
  end subroutine

  subroutine mtn_field_copy(to, from)
    type(mtn_field), intent(in) :: to
    type(mtn_field), intent(in) :: from
    call c_mtn_field_copy(to%ptr, from%ptr)
  end subroutine

  subroutine mtn_field_scale(x, a)
    type(mtn_field), intent(in) :: x
    real(c_double), intent(in) :: a
    call c_mtn_field_scale(x%ptr, a)
  end subroutine

  subroutine mtn_field_axpby(y, a, x, b)
    type(mtn_field), intent(in) :: y
    real(c_double), intent(in) :: a
    type(mtn_field), intent(in) :: x
    real(c_double), intent(in) :: b
    call c_mtn_field_axpby(y%ptr, a, x%ptr, b)
  end subroutine

  subroutine mtn_field_multiply(z, x, y)
    type(mtn_field), intent(in) :: z
    type(mtn_field), intent(in) :: x
    type(mtn_field), intent(in) :: y
    call c_mtn_field_multiply(z%ptr, x%ptr, y%ptr)
  end subroutine

  subroutine mtn_field_divide(z, x, y)
    type(mtn_field), intent(in) :: z
    type(mtn_field), intent(in) :: x
    type(mtn_field), intent(in) :: y
    call c_mtn_field_divide(z%ptr, x%ptr, y%ptr)
  end subroutine

  function mtn_field_norm(x, kind) result(res)
    type(mtn_field), intent(in) :: x
    integer(c_int), intent(in) :: kind
    real(c_double) :: res
    res = c_mtn_field_norm(x%ptr, kind)
  end function

  subroutine mtn_field_bounds(x, low, high)
    type(mtn_field), intent(in) :: x
    real(c_double), intent(inout), target :: low
    type(c_ptr) :: low_c
    real(c_double), intent(inout), target :: high
    type(c_ptr) :: high_c
    low_c = c_loc(low)
    high_c = c_loc(high)
    call c_mtn_field_bounds(x%ptr, low_c, high_c)
  end subroutine

  subroutine mtn_field_extrema(x, component, least, greatest)
    type(mtn_field), intent(in) :: x
    integer(c_int), intent(in) :: component
    type(mtn_extremum), intent(inout), target, optional :: least
    type(c_ptr) :: least_c
    type(mtn_extremum), intent(inout), target, optional :: greatest
    type(c_ptr) :: greatest_c
    least_c = c_null_ptr
    if (present(least)) least_c = c_loc(least)
    greatest_c = c_null_ptr
    if (present(greatest)) greatest_c = c_loc(greatest)
    call c_mtn_field_extrema(x%ptr, component, least_c, greatest_c)
  end subroutine

  function mtn_shape_nodes(shape) result(res)
    integer(c_int), intent(in) :: shape
    integer(c_int) :: res
    res = c_mtn_shape_nodes(shape)
  end function

  function mtn_shape_dimension(shape) result(res)
    integer(c_int), intent(in) :: shape
    integer(c_int) :: res
    res = c_mtn_shape_dimension(shape)
  end function

  function mtn_shape_name(shape) result(res)
    integer(c_int), intent(in) :: shape
    character(:), allocatable :: res
    res = mtn_string(c_mtn_shape_name(shape))
  end function

  function mtn_mesh_create(ctx, desc) result(res)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_mesh_desc), target :: desc_copy
    type(mtn_mesh_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_mesh) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_mesh_desc(room, desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_mesh_create(ctx%ptr, desc_c)
    call release(room)
  end function

  subroutine mtn_mesh_destroy(mesh)
    type(mtn_mesh), intent(in) :: mesh
    call c_mtn_mesh_destroy(mesh%ptr)
  end subroutine

  function mesh_refine_0(mesh, times) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int64_t), intent(in) :: times
    type(mtn_mesh) :: res
    res%ptr = c_mtn_mesh_refine(mesh%ptr, times)
  end function

  function mesh_refine_1(mesh, times) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int32_t), intent(in) :: times
    type(mtn_mesh) :: res
    res%ptr = c_mtn_mesh_refine(mesh%ptr, int(times, c_int64_t))
  end function

  function mtn_mesh_raise_order(mesh) result(res)
    type(mtn_mesh), intent(in) :: mesh
    type(mtn_mesh) :: res
    res%ptr = c_mtn_mesh_raise_order(mesh%ptr)
  end function

  function mtn_mesh_order(mesh) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int) :: res
    res = c_mtn_mesh_order(mesh%ptr)
  end function

  subroutine mtn_mesh_move(mesh, owners)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in), target :: owners(*)
    type(c_ptr) :: owners_c
    owners_c = c_loc(owners)
    call c_mtn_mesh_move(mesh%ptr, owners_c)
  end subroutine

  function mtn_mesh_dimension(mesh) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int) :: res
    res = c_mtn_mesh_dimension(mesh%ptr)
  end function

  function mtn_mesh_nodes(mesh) result(res)
    type(mtn_mesh), intent(in) :: mesh
    type(mtn_layout) :: res
    res%ptr = c_mtn_mesh_nodes(mesh%ptr)
  end function

  function mtn_mesh_elements(mesh, dimension) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: dimension
    type(mtn_layout) :: res
    res%ptr = c_mtn_mesh_elements(mesh%ptr, dimension)
  end function

  function mtn_mesh_coordinates(mesh) result(res)
    type(mtn_mesh), intent(in) :: mesh
    type(mtn_field) :: res
    res%ptr = c_mtn_mesh_coordinates(mesh%ptr)
  end function

  function mesh_element_0(mesh, dimension, slot, nodes) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: dimension
    integer(c_int64_t), intent(in) :: slot
    integer(c_int64_t), intent(inout), target, optional :: nodes(*)
    type(c_ptr) :: nodes_c
    integer(c_int) :: res
    nodes_c = c_null_ptr
    if (present(nodes)) nodes_c = c_loc(nodes)
    res = c_mtn_mesh_element(mesh%ptr, dimension, slot, nodes_c)
  end function

  function mesh_element_1(mesh, dimension, slot, nodes) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: dimension
    integer(c_int32_t), intent(in) :: slot
    integer(c_int64_t), intent(inout), target, optional :: nodes(*)
    type(c_ptr) :: nodes_c
    integer(c_int) :: res
    nodes_c = c_null_ptr
    if (present(nodes)) nodes_c = c_loc(nodes)
    res = c_mtn_mesh_element(mesh%ptr, dimension, int(slot, c_int64_t), nodes_c)
  end function

  function mesh_element_tag_0(mesh, dimension, slot) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: dimension
    integer(c_int64_t), intent(in) :: slot
    integer(c_int64_t) :: res
    res = c_mtn_mesh_element_tag(mesh%ptr, dimension, slot)
  end function

  function mesh_element_tag_1(mesh, dimension, slot) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: dimension
    integer(c_int32_t), intent(in) :: slot
    integer(c_int64_t) :: res
    res = c_mtn_mesh_element_tag(mesh%ptr, dimension, int(slot, c_int64_t))
  end function

  function mesh_node_tag_0(mesh, slot) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int64_t), intent(in) :: slot
    integer(c_int64_t) :: res
    res = c_mtn_mesh_node_tag(mesh%ptr, slot)
  end function

  function mesh_node_tag_1(mesh, slot) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int32_t), intent(in) :: slot
    integer(c_int64_t) :: res
    res = c_mtn_mesh_node_tag(mesh%ptr, int(slot, c_int64_t))
  end function

  function mtn_mesh_group_count(mesh) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int) :: res
    res = c_mtn_mesh_group_count(mesh%ptr)
  end function

  function mtn_mesh_group(mesh, group) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: group
    type(c_mtn_group) :: copy
    type(mtn_group) :: res
    copy = c_mtn_mesh_group(mesh%ptr, group)
    if (c_associated(copy%name)) res%name = mtn_string(copy%name)
    res%dimension = copy%dimension
    res%tag = copy%tag
  end function

  function mesh_element_group_0(mesh, dimension, slot, which) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: dimension
    integer(c_int64_t), intent(in) :: slot
    integer(c_int), intent(in) :: which
    integer(c_int) :: res
    res = c_mtn_mesh_element_group(mesh%ptr, dimension, slot, which)
  end function

  function mesh_element_group_1(mesh, dimension, slot, which) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: dimension
    integer(c_int32_t), intent(in) :: slot
    integer(c_int), intent(in) :: which
    integer(c_int) :: res
    res = c_mtn_mesh_element_group(mesh%ptr, dimension, int(slot, c_int64_t), which)
  end function

  function mesh_in_group_0(mesh, group, slot) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: group
    integer(c_int64_t), intent(in) :: slot
    logical :: res
    res = c_mtn_mesh_in_group(mesh%ptr, group, slot)
  end function

  function mesh_in_group_1(mesh, group, slot) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: group
    integer(c_int32_t), intent(in) :: slot
    logical :: res
    res = c_mtn_mesh_in_group(mesh%ptr, group, int(slot, c_int64_t))
  end function

  function mtn_mesh_outer_boundary(mesh) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int) :: res
    res = c_mtn_mesh_outer_boundary(mesh%ptr)
  end function

  function mtn_mesh_bodies(mesh, body) result(res)
    type(mtn_mesh), intent(in) :: mesh
    type(mtn_field), intent(in) :: body
    integer(c_int64_t) :: res
    res = c_mtn_mesh_bodies(mesh%ptr, body%ptr)
  end function

  function mtn_mesh_parts(mesh, part) result(res)
    type(mtn_mesh), intent(in) :: mesh
    type(mtn_field), intent(in) :: part
    integer(c_int64_t) :: res
    res = c_mtn_mesh_parts(mesh%ptr, part%ptr)
  end function

  subroutine connected_components_0(count, edges, ends, labels)
    integer(c_int32_t), intent(in) :: count
    integer(c_int64_t), intent(in) :: edges
    integer(c_int32_t), intent(in), target :: ends(*)
    type(c_ptr) :: ends_c
    integer(c_int32_t), intent(inout), target :: labels(*)
    type(c_ptr) :: labels_c
    ends_c = c_loc(ends)
    labels_c = c_loc(labels)
    call c_mtn_connected_components(count, edges, ends_c, labels_c)
  end subroutine

  subroutine connected_components_1(count, edges, ends, labels)
    integer(c_int32_t), intent(in) :: count
    integer(c_int32_t), intent(in) :: edges
    integer(c_int32_t), intent(in), target :: ends(*)
    type(c_ptr) :: ends_c
    integer(c_int32_t), intent(inout), target :: labels(*)
    type(c_ptr) :: labels_c
    ends_c = c_loc(ends)
    labels_c = c_loc(labels)
    call c_mtn_connected_components(count, int(edges, c_int64_t), ends_c, labels_c)
  end subroutine

  function mtn_mesh_touching(mesh, labels, count) result(res)
    type(mtn_mesh), intent(in) :: mesh
    type(mtn_field), intent(in) :: labels
    integer(c_int64_t), intent(inout), target :: count
    type(c_ptr) :: count_c
    type(c_ptr) :: address
    type(mtn_contact), pointer, contiguous :: flat(:)
    type(mtn_contact), pointer, contiguous :: res(:)
    count_c = c_loc(count)
    address = c_mtn_mesh_touching(mesh%ptr, labels%ptr, count_c)
    res => null()
    if (.not. c_associated(address)) return
    call c_f_pointer(address, flat, [int(count - 1 + 1, c_int64_t)])
    res(1:count) => flat
  end function

  function mtn_mesh_matrix(mesh, components) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: components
    type(mtn_matrix) :: res
    res%ptr = c_mtn_mesh_matrix(mesh%ptr, components)
  end function

  function mtn_mesh_element_loop(mesh, dimension, kernel) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: dimension
    procedure(mtn_element_kernel) :: kernel
    type(closure) :: held
    type(mtn_loop) :: res
    held%element_kernel_kernel => kernel
    held%notes = blank_notes()
    res%ptr = c_mtn_mesh_element_loop(mesh%ptr, dimension, c_funloc(relay_element_kernel_kernel), &
        kept(held))
    call attach(held%notes, res)
  end function

  subroutine mtn_loop_assembles(loop, matrix, vector)
    type(mtn_loop), intent(in) :: loop
    type(mtn_matrix), intent(in), optional :: matrix
    type(c_ptr) :: matrix_c
    type(mtn_field), intent(in), optional :: vector
    type(c_ptr) :: vector_c
    matrix_c = c_null_ptr
    if (present(matrix)) matrix_c = matrix%ptr
    vector_c = c_null_ptr
    if (present(vector)) vector_c = vector%ptr
    call c_mtn_loop_assembles(loop%ptr, matrix_c, vector_c)
  end subroutine

  subroutine mtn_mesh_assemble(mesh, dimension, kernel, count, reads, matrix, vector)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: dimension
    procedure(mtn_element_kernel) :: kernel
    type(closure) :: held
    integer(c_int), intent(in) :: count
    type(mtn_field), intent(in), target, optional :: reads(*)
    type(c_ptr) :: reads_c
    type(mtn_matrix), intent(in), optional :: matrix
    type(c_ptr) :: matrix_c
    type(mtn_field), intent(in), optional :: vector
    type(c_ptr) :: vector_c
    held%element_kernel_kernel => kernel
    reads_c = c_null_ptr
    if (present(reads)) reads_c = c_loc(reads)
    matrix_c = c_null_ptr
    if (present(matrix)) matrix_c = matrix%ptr
    vector_c = c_null_ptr
    if (present(vector)) vector_c = vector%ptr
    call c_mtn_mesh_assemble(mesh%ptr, dimension, c_funloc(relay_element_kernel_kernel), &
        kept(held), count, reads_c, matrix_c, vector_c)
  end subroutine

  subroutine mtn_mesh_add_faces(mesh, layers)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: layers
    call c_mtn_mesh_add_faces(mesh%ptr, layers)
  end subroutine

  function mtn_mesh_cell_loop(mesh, kernel) result(res)
    type(mtn_mesh), intent(in) :: mesh
    procedure(mtn_cell_kernel) :: kernel
    type(closure) :: held
    type(mtn_loop) :: res
    held%cell_kernel_kernel => kernel
    held%notes = blank_notes()
    res%ptr = c_mtn_mesh_cell_loop(mesh%ptr, c_funloc(relay_cell_kernel_kernel), kept(held))
    call attach(held%notes, res)
  end function

  subroutine mtn_mesh_for_cells(mesh, kernel, count, reads)
    type(mtn_mesh), intent(in) :: mesh
    procedure(mtn_cell_kernel) :: kernel
    type(closure) :: held
    integer(c_int), intent(in) :: count
    type(mtn_field), intent(in), target, optional :: reads(*)
    type(c_ptr) :: reads_c
    held%cell_kernel_kernel => kernel
    reads_c = c_null_ptr
    if (present(reads)) reads_c = c_loc(reads)
    call c_mtn_mesh_for_cells(mesh%ptr, c_funloc(relay_cell_kernel_kernel), kept(held), count, &
        reads_c)
  end subroutine

  function team_broadcast_0(team, data, count, type, root) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: data
    integer(c_int64_t), intent(in) :: count
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: root
    logical :: res
    res = c_mtn_team_broadcast(team%ptr, data, count, type, root)
  end function

  function team_broadcast_1(team, data, count, type, root) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: data
    integer(c_int32_t), intent(in) :: count
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: root
    logical :: res
    res = c_mtn_team_broadcast(team%ptr, data, int(count, c_int64_t), type, root)
  end function

  function team_reduce_0(team, mine, result, count, type, op, root) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: mine
    type(c_ptr), intent(in) :: result
    integer(c_int64_t), intent(in) :: count
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: op
    integer(c_int), intent(in) :: root
    logical :: res
    res = c_mtn_team_reduce(team%ptr, mine, result, count, type, op, root)
  end function

  function team_reduce_1(team, mine, result, count, type, op, root) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: mine
    type(c_ptr), intent(in) :: result
    integer(c_int32_t), intent(in) :: count
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: op
    integer(c_int), intent(in) :: root
    logical :: res
    res = c_mtn_team_reduce(team%ptr, mine, result, int(count, c_int64_t), type, op, root)
  end function

  function team_allreduce_0(team, mine, result, count, type, op) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: mine
    type(c_ptr), intent(in) :: result
    integer(c_int64_t), intent(in) :: count
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: op
    logical :: res
    res = c_mtn_team_allreduce(team%ptr, mine, result, count, type, op)
  end function

  function team_allreduce_1(team, mine, result, count, type, op) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: mine
    type(c_ptr), intent(in) :: result
    integer(c_int32_t), intent(in) :: count
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: op
    logical :: res
    res = c_mtn_team_allreduce(team%ptr, mine, result, int(count, c_int64_t), type, op)
  end function

  function team_gather_0(team, mine, count, all, counts, type, root) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: mine
    integer(c_int64_t), intent(in) :: count
    type(c_ptr), intent(in) :: all
    integer(c_int64_t), intent(in), target, optional :: counts(*)
    type(c_ptr) :: counts_c
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: root
    logical :: res
    counts_c = c_null_ptr
    if (present(counts)) counts_c = c_loc(counts)
    res = c_mtn_team_gather(team%ptr, mine, count, all, counts_c, type, root)
  end function

  function team_gather_1(team, mine, count, all, counts, type, root) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: mine
    integer(c_int32_t), intent(in) :: count
    type(c_ptr), intent(in) :: all
    integer(c_int64_t), intent(in), target, optional :: counts(*)
    type(c_ptr) :: counts_c
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: root
    logical :: res
    counts_c = c_null_ptr
    if (present(counts)) counts_c = c_loc(counts)
    res = c_mtn_team_gather(team%ptr, mine, int(count, c_int64_t), all, counts_c, type, root)
  end function

  function team_allgather_0(team, mine, count, all, counts, type) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: mine
    integer(c_int64_t), intent(in) :: count
    type(c_ptr), intent(in) :: all
    integer(c_int64_t), intent(in), target, optional :: counts(*)
    type(c_ptr) :: counts_c
    integer(c_int), intent(in) :: type
    logical :: res
    counts_c = c_null_ptr
    if (present(counts)) counts_c = c_loc(counts)
    res = c_mtn_team_allgather(team%ptr, mine, count, all, counts_c, type)
  end function

  function team_allgather_1(team, mine, count, all, counts, type) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: mine
    integer(c_int32_t), intent(in) :: count
    type(c_ptr), intent(in) :: all
    integer(c_int64_t), intent(in), target, optional :: counts(*)
    type(c_ptr) :: counts_c
    integer(c_int), intent(in) :: type
    logical :: res
    counts_c = c_null_ptr
    if (present(counts)) counts_c = c_loc(counts)
    res = c_mtn_team_allgather(team%ptr, mine, int(count, c_int64_t), all, counts_c, type)
  end function

  function team_scatter_0(team, all, counts, mine, count, type, root) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: all
    integer(c_int64_t), intent(in), target, optional :: counts(*)
    type(c_ptr) :: counts_c
    type(c_ptr), intent(in) :: mine
    integer(c_int64_t), intent(in) :: count
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: root
    logical :: res
    counts_c = c_null_ptr
    if (present(counts)) counts_c = c_loc(counts)
    res = c_mtn_team_scatter(team%ptr, all, counts_c, mine, count, type, root)
  end function

  function team_scatter_1(team, all, counts, mine, count, type, root) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: all
    integer(c_int64_t), intent(in), target, optional :: counts(*)
    type(c_ptr) :: counts_c
    type(c_ptr), intent(in) :: mine
    integer(c_int32_t), intent(in) :: count
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: root
    logical :: res
    counts_c = c_null_ptr
    if (present(counts)) counts_c = c_loc(counts)
    res = c_mtn_team_scatter(team%ptr, all, counts_c, mine, int(count, c_int64_t), type, root)
  end function

  function mtn_team_alltoall(team, sent, sent_counts, received, received_counts, type) result(res)
    type(mtn_context), intent(in) :: team
    type(c_ptr), intent(in) :: sent
    integer(c_int64_t), intent(in), target, optional :: sent_counts(*)
    type(c_ptr) :: sent_counts_c
    type(c_ptr), intent(in) :: received
    integer(c_int64_t), intent(in), target, optional :: received_counts(*)
    type(c_ptr) :: received_counts_c
    integer(c_int), intent(in) :: type
    logical :: res
    sent_counts_c = c_null_ptr
    if (present(sent_counts)) sent_counts_c = c_loc(sent_counts)
    received_counts_c = c_null_ptr
    if (present(received_counts)) received_counts_c = c_loc(received_counts)
    res = c_mtn_team_alltoall(team%ptr, sent, sent_counts_c, received, received_counts_c, type)
  end function

  function mtn_start() result(res)
    integer(c_int), target :: argc
    type(c_ptr), target :: argv
    type(scratch) :: room
    type(mtn_context) :: res
    call command_line(room, argc, argv)
    res%ptr = c_mtn_start(c_loc(argc), c_loc(argv))
    call release(room)
  end function

  function mtn_start_program(program) result(res)
    integer(c_int), target :: argc
    type(c_ptr), target :: argv
    type(c_mtn_program_desc), target :: program_copy
    type(mtn_program_desc), intent(in), target, optional :: program
    type(c_ptr) :: program_c
    type(scratch) :: room
    type(mtn_context) :: res
    call command_line(room, argc, argv)
    program_c = c_null_ptr
    if (present(program)) program_copy = to_mtn_program_desc(room, program)
    if (present(program)) program_c = c_loc(program_copy)
    res%ptr = c_mtn_start_program(c_loc(argc), c_loc(argv), program_c)
    call release(room)
  end function

  function mtn_finish(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int) :: res
    res = c_mtn_finish(ctx%ptr)
  end function

  function mtn_version() result(res)
    character(:), allocatable :: res
    res = mtn_string(c_mtn_version())
  end function

  function mtn_rank(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int) :: res
    res = c_mtn_rank(ctx%ptr)
  end function

  function mtn_ranks(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int) :: res
    res = c_mtn_ranks(ctx%ptr)
  end function

  function mtn_threads(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int) :: res
    res = c_mtn_threads(ctx%ptr)
  end function

  function mtn_vector_bits(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int) :: res
    res = c_mtn_vector_bits(ctx%ptr)
  end function

  subroutine mtn_fail_text(ctx, status, text)
    type(mtn_context), intent(in) :: ctx
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: text
    type(c_ptr) :: text_c
    type(scratch) :: room
    text_c = c_text(room, text)
    call c_mtn_fail_text(ctx%ptr, status, text_c)
    call release(room)
  end subroutine

  subroutine mtn_kernel_fail(text)
    character(*), intent(in) :: text
    type(c_ptr) :: text_c
    type(scratch) :: room
    text_c = c_text(room, text)
    call c_mtn_kernel_fail(text_c)
    call release(room)
  end subroutine

  function mtn_ok(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    logical :: res
    res = c_mtn_ok(ctx%ptr)
  end function

  function mtn_agree(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    logical :: res
    res = c_mtn_agree(ctx%ptr)
  end function

  function mtn_error_message(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    character(:), allocatable :: res
    res = mtn_string(c_mtn_error_message(ctx%ptr))
  end function

  function mtn_error_clear(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    logical :: res
    res = c_mtn_error_clear(ctx%ptr)
  end function

  subroutine mtn_note_text(ctx, text)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: text
    type(c_ptr) :: text_c
    type(scratch) :: room
    text_c = c_text(room, text)
    call c_mtn_note_text(ctx%ptr, text_c)
    call release(room)
  end subroutine

  subroutine mtn_warn_text(ctx, text)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: text
    type(c_ptr) :: text_c
    type(scratch) :: room
    text_c = c_text(room, text)
    call c_mtn_warn_text(ctx%ptr, text_c)
    call release(room)
  end subroutine

  function alloc_0(ctx, count, size) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int64_t), intent(in) :: count
    integer(c_size_t), intent(in) :: size
    type(c_ptr) :: res
    res = c_mtn_alloc(ctx%ptr, count, size)
  end function

  function alloc_1(ctx, count, size) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int32_t), intent(in) :: count
    integer(c_size_t), intent(in) :: size
    type(c_ptr) :: res
    res = c_mtn_alloc(ctx%ptr, int(count, c_int64_t), size)
  end function

  function alloc_2(ctx, count, size) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int64_t), intent(in) :: count
    integer(c_int32_t), intent(in) :: size
    type(c_ptr) :: res
    res = c_mtn_alloc(ctx%ptr, count, int(size, c_size_t))
  end function

  function alloc_3(ctx, count, size) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int32_t), intent(in) :: count
    integer(c_int32_t), intent(in) :: size
    type(c_ptr) :: res
    res = c_mtn_alloc(ctx%ptr, int(count, c_int64_t), int(size, c_size_t))
  end function

  subroutine mtn_free(ctx, memory)
    type(mtn_context), intent(in) :: ctx
    type(c_ptr), intent(in) :: memory
    call c_mtn_free(ctx%ptr, memory)
  end subroutine

  subroutine parallel_for_0(ctx, count, grain, kernel)
    type(mtn_context), intent(in) :: ctx
    integer(c_int64_t), intent(in) :: count
    integer(c_int64_t), intent(in) :: grain
    procedure(mtn_range_kernel) :: kernel
    type(closure) :: held
    held%range_kernel_kernel => kernel
    call c_mtn_parallel_for(ctx%ptr, count, grain, c_funloc(relay_range_kernel_kernel), &
        kept(held))
  end subroutine

  subroutine parallel_for_1(ctx, count, grain, kernel)
    type(mtn_context), intent(in) :: ctx
    integer(c_int32_t), intent(in) :: count
    integer(c_int64_t), intent(in) :: grain
    procedure(mtn_range_kernel) :: kernel
    type(closure) :: held
    held%range_kernel_kernel => kernel
    call c_mtn_parallel_for(ctx%ptr, int(count, c_int64_t), grain, &
        c_funloc(relay_range_kernel_kernel), kept(held))
  end subroutine

  subroutine parallel_for_2(ctx, count, grain, kernel)
    type(mtn_context), intent(in) :: ctx
    integer(c_int64_t), intent(in) :: count
    integer(c_int32_t), intent(in) :: grain
    procedure(mtn_range_kernel) :: kernel
    type(closure) :: held
    held%range_kernel_kernel => kernel
    call c_mtn_parallel_for(ctx%ptr, count, int(grain, c_int64_t), &
        c_funloc(relay_range_kernel_kernel), kept(held))
  end subroutine

  subroutine parallel_for_3(ctx, count, grain, kernel)
    type(mtn_context), intent(in) :: ctx
    integer(c_int32_t), intent(in) :: count
    integer(c_int32_t), intent(in) :: grain
    procedure(mtn_range_kernel) :: kernel
    type(closure) :: held
    held%range_kernel_kernel => kernel
    call c_mtn_parallel_for(ctx%ptr, int(count, c_int64_t), int(grain, c_int64_t), &
        c_funloc(relay_range_kernel_kernel), kept(held))
  end subroutine

  function mtn_dense_create(ctx, desc) result(res)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_dense_desc), target :: desc_copy
    type(mtn_dense_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_dense) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_dense_desc(room, desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_dense_create(ctx%ptr, desc_c)
    call release(room)
  end function

  subroutine mtn_dense_destroy(matrix)
    type(mtn_dense), intent(in) :: matrix
    call c_mtn_dense_destroy(matrix%ptr)
  end subroutine

  function mtn_dense_rows(matrix) result(res)
    type(mtn_dense), intent(in) :: matrix
    integer(c_int64_t) :: res
    res = c_mtn_dense_rows(matrix%ptr)
  end function

  function mtn_dense_columns(matrix) result(res)
    type(mtn_dense), intent(in) :: matrix
    integer(c_int64_t) :: res
    res = c_mtn_dense_columns(matrix%ptr)
  end function

  function mtn_dense_field(matrix) result(res)
    type(mtn_dense), intent(in) :: matrix
    type(mtn_field) :: res
    res%ptr = c_mtn_dense_field(matrix%ptr)
  end function

  subroutine mtn_dense_for_tiles(matrix, kernel)
    type(mtn_dense), intent(in) :: matrix
    procedure(mtn_dense_kernel) :: kernel
    type(closure) :: held
    held%dense_kernel_kernel => kernel
    call c_mtn_dense_for_tiles(matrix%ptr, c_funloc(relay_dense_kernel_kernel), kept(held))
  end subroutine

  subroutine mtn_dense_multiply(c, a, b, desc)
    type(mtn_dense), intent(in) :: c
    type(mtn_dense), intent(in) :: a
    type(mtn_dense), intent(in) :: b
    type(c_mtn_product_desc), target :: desc_copy
    type(mtn_product_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_product_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    call c_mtn_dense_multiply(c%ptr, a%ptr, b%ptr, desc_c)
  end subroutine

  function dense_check_memory_0(ctx, c, inner, desc) result(res)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_dense_desc), target :: c_copy
    type(mtn_dense_desc), intent(in), target, optional :: c
    type(c_ptr) :: c_c
    integer(c_int64_t), intent(in) :: inner
    type(c_mtn_product_desc), target :: desc_copy
    type(mtn_product_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    integer(c_int64_t) :: res
    c_c = c_null_ptr
    if (present(c)) c_copy = to_mtn_dense_desc(room, c)
    if (present(c)) c_c = c_loc(c_copy)
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_product_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res = c_mtn_dense_check_memory(ctx%ptr, c_c, inner, desc_c)
    call release(room)
  end function

  function dense_check_memory_1(ctx, c, inner, desc) result(res)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_dense_desc), target :: c_copy
    type(mtn_dense_desc), intent(in), target, optional :: c
    type(c_ptr) :: c_c
    integer(c_int32_t), intent(in) :: inner
    type(c_mtn_product_desc), target :: desc_copy
    type(mtn_product_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    integer(c_int64_t) :: res
    c_c = c_null_ptr
    if (present(c)) c_copy = to_mtn_dense_desc(room, c)
    if (present(c)) c_c = c_loc(c_copy)
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_product_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res = c_mtn_dense_check_memory(ctx%ptr, c_c, int(inner, c_int64_t), desc_c)
    call release(room)
  end function

  subroutine mtn_dense_apply(matrix, transpose, x, y)
    type(mtn_dense), intent(in) :: matrix
    logical, intent(in) :: transpose
    real(c_double), intent(in), target :: x(*)
    type(c_ptr) :: x_c
    real(c_double), intent(inout), target :: y(*)
    type(c_ptr) :: y_c
    x_c = c_loc(x)
    y_c = c_loc(y)
    call c_mtn_dense_apply(matrix%ptr, logical(transpose, c_bool), x_c, y_c)
  end subroutine

  function mtn_eigen_solve(a, b, count, values, vectors, desc) result(res)
    type(mtn_operator), intent(in) :: a
    type(mtn_operator), intent(in) :: b
    integer(c_int), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    type(mtn_field), intent(in), target, optional :: vectors(*)
    type(c_ptr) :: vectors_c
    type(c_mtn_eigen_desc), target :: desc_copy
    type(mtn_eigen_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    integer(c_int) :: res
    values_c = c_loc(values)
    vectors_c = c_null_ptr
    if (present(vectors)) vectors_c = c_loc(vectors)
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_eigen_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res = c_mtn_eigen_solve(a%ptr, b%ptr, count, values_c, vectors_c, desc_c)
  end function

  function mtn_shape_reference(shape) result(res)
    integer(c_int), intent(in) :: shape
    type(c_ptr) :: address
    type(mtn_reference), pointer :: res
    address = c_mtn_shape_reference(shape)
    res => null()
    if (c_associated(address)) call c_f_pointer(address, res)
  end function

  function mtn_mesh_rule(mesh, shape, degree) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: shape
    integer(c_int), intent(in) :: degree
    type(mtn_rule) :: res
    res = c_mtn_mesh_rule(mesh%ptr, shape, degree)
  end function

  subroutine mtn_reference_sample(reference, sample)
    type(mtn_reference), intent(in), target :: reference
    type(c_ptr) :: reference_c
    type(mtn_sample), intent(inout), target :: sample
    type(c_ptr) :: sample_c
    reference_c = c_loc(reference)
    sample_c = c_loc(sample)
    call c_mtn_reference_sample(reference_c, sample_c)
  end subroutine

  function batch_element_0(batch, position) result(res)
    type(mtn_element_batch), intent(in), target :: batch
    type(c_ptr) :: batch_c
    integer(c_int64_t), intent(in) :: position
    type(mtn_element) :: res
    batch_c = c_loc(batch)
    res = c_mtn_batch_element(batch_c, position)
  end function

  function batch_element_1(batch, position) result(res)
    type(mtn_element_batch), intent(in), target :: batch
    type(c_ptr) :: batch_c
    integer(c_int32_t), intent(in) :: position
    type(mtn_element) :: res
    batch_c = c_loc(batch)
    res = c_mtn_batch_element(batch_c, int(position, c_int64_t))
  end function

  function mesh_element_at_0(mesh, dimension, slot, room) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: dimension
    integer(c_int64_t), intent(in) :: slot
    type(mtn_element_room), intent(inout), target :: room
    type(c_ptr) :: room_c
    type(mtn_element) :: res
    room_c = c_loc(room)
    res = c_mtn_mesh_element_at(mesh%ptr, dimension, slot, room_c)
  end function

  function mesh_element_at_1(mesh, dimension, slot, room) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int), intent(in) :: dimension
    integer(c_int32_t), intent(in) :: slot
    type(mtn_element_room), intent(inout), target :: room
    type(c_ptr) :: room_c
    type(mtn_element) :: res
    room_c = c_loc(room)
    res = c_mtn_mesh_element_at(mesh%ptr, dimension, int(slot, c_int64_t), room_c)
  end function

  function mtn_element_frame(element, sample) result(res)
    type(mtn_element), intent(in), target :: element
    type(c_ptr) :: element_c
    type(mtn_sample), intent(in), target :: sample
    type(c_ptr) :: sample_c
    type(mtn_frame) :: res
    element_c = c_loc(element)
    sample_c = c_loc(sample)
    res = c_mtn_element_frame(element_c, sample_c)
  end function

  subroutine mtn_element_position(element, sample, position)
    type(mtn_element), intent(in), target :: element
    type(c_ptr) :: element_c
    type(mtn_sample), intent(in), target :: sample
    type(c_ptr) :: sample_c
    real(c_double), intent(inout), target :: position(3)
    type(c_ptr) :: position_c
    element_c = c_loc(element)
    sample_c = c_loc(sample)
    position_c = c_loc(position)
    call c_mtn_element_position(element_c, sample_c, position_c)
  end subroutine

  subroutine mtn_element_gradients(element, rule, weights, gradients)
    type(mtn_element), intent(in), target :: element
    type(c_ptr) :: element_c
    type(mtn_rule), intent(in), target :: rule
    type(c_ptr) :: rule_c
    real(c_double), intent(inout), target :: weights(*)
    type(c_ptr) :: weights_c
    real(c_double), intent(inout), target, optional :: gradients(*)
    type(c_ptr) :: gradients_c
    element_c = c_loc(element)
    rule_c = c_loc(rule)
    weights_c = c_loc(weights)
    gradients_c = c_null_ptr
    if (present(gradients)) gradients_c = c_loc(gradients)
    call c_mtn_element_gradients(element_c, rule_c, weights_c, gradients_c)
  end subroutine

  subroutine mtn_element_interpolate(element, sample, field, components, values)
    type(mtn_element), intent(in), target :: element
    type(c_ptr) :: element_c
    type(mtn_sample), intent(in), target :: sample
    type(c_ptr) :: sample_c
    real(c_double), intent(in), target :: field(*)
    type(c_ptr) :: field_c
    integer(c_int), intent(in) :: components
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    element_c = c_loc(element)
    sample_c = c_loc(sample)
    field_c = c_loc(field)
    values_c = c_loc(values)
    call c_mtn_element_interpolate(element_c, sample_c, field_c, components, values_c)
  end subroutine

  subroutine mtn_element_slopes(element, rule, field, components, slopes)
    type(mtn_element), intent(in), target :: element
    type(c_ptr) :: element_c
    type(mtn_rule), intent(in), target :: rule
    type(c_ptr) :: rule_c
    real(c_double), intent(in), target :: field(*)
    type(c_ptr) :: field_c
    integer(c_int), intent(in) :: components
    real(c_double), intent(inout), target :: slopes(3, 3, *)
    type(c_ptr) :: slopes_c
    element_c = c_loc(element)
    rule_c = c_loc(rule)
    field_c = c_loc(field)
    slopes_c = c_loc(slopes)
    call c_mtn_element_slopes(element_c, rule_c, field_c, components, slopes_c)
  end subroutine

  function mtn_element_polynomials(element, degree, rule, weights) result(res)
    type(mtn_element), intent(in), target :: element
    type(c_ptr) :: element_c
    integer(c_int), intent(in) :: degree
    type(mtn_rule), intent(in), target :: rule
    type(c_ptr) :: rule_c
    real(c_double), intent(in), target :: weights(*)
    type(c_ptr) :: weights_c
    type(mtn_polynomials) :: res
    element_c = c_loc(element)
    rule_c = c_loc(rule)
    weights_c = c_loc(weights)
    res = c_mtn_element_polynomials(element_c, degree, rule_c, weights_c)
  end function

  subroutine mtn_polynomials_at(polynomials, element, sample, values)
    type(mtn_polynomials), intent(in), target :: polynomials
    type(c_ptr) :: polynomials_c
    type(mtn_element), intent(in), target :: element
    type(c_ptr) :: element_c
    type(mtn_sample), intent(in), target :: sample
    type(c_ptr) :: sample_c
    real(c_double), intent(inout), target :: values(4)
    type(c_ptr) :: values_c
    polynomials_c = c_loc(polynomials)
    element_c = c_loc(element)
    sample_c = c_loc(sample)
    values_c = c_loc(values)
    call c_mtn_polynomials_at(polynomials_c, element_c, sample_c, values_c)
  end subroutine

  function mtn_quadrature_first(batch, degree) result(res)
    type(mtn_element_batch), intent(in), target :: batch
    type(c_ptr) :: batch_c
    integer(c_int), intent(in) :: degree
    type(c_ptr) :: address
    type(mtn_quadrature), pointer :: res
    batch_c = c_loc(batch)
    address = c_mtn_quadrature_first(batch_c, degree)
    res => null()
    if (c_associated(address)) call c_f_pointer(address, res)
  end function

  function mtn_quadrature_next(at) result(res)
    type(mtn_quadrature), intent(inout), target :: at
    type(c_ptr) :: at_c
    type(c_ptr) :: address
    type(mtn_quadrature), pointer :: res
    at_c = c_loc(at)
    address = c_mtn_quadrature_next(at_c)
    res => null()
    if (c_associated(address)) call c_f_pointer(address, res)
  end function

  function mtn_quadrature_first_of(batch, desc) result(res)
    type(mtn_element_batch), intent(in), target :: batch
    type(c_ptr) :: batch_c
    type(c_mtn_quadrature_desc), target :: desc_copy
    type(mtn_quadrature_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(c_ptr) :: address
    type(mtn_quadrature), pointer :: res
    batch_c = c_loc(batch)
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_quadrature_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    address = c_mtn_quadrature_first_of(batch_c, desc_c)
    res => null()
    if (c_associated(address)) call c_f_pointer(address, res)
  end function

  function mtn_shape_gradients(at) result(res)
    type(mtn_quadrature), intent(inout), target :: at
    type(c_ptr) :: at_c
    type(c_ptr) :: address
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :, :)
    at_c = c_loc(at)
    address = c_mtn_shape_gradients(at_c)
    res => null()
    if (.not. c_associated(address)) return
    call c_f_pointer(address, flat, [int(MTN_ELEMENT_LANES - 1 + 1, c_int64_t) * int(3 - 1 + 1, &
        c_int64_t) * int(at%nodes - 1 + 1, c_int64_t)])
    res(1:MTN_ELEMENT_LANES, 1:3, 1:at%nodes) => flat
  end function

  function mtn_value_at(at, input, component) result(res)
    type(mtn_quadrature), intent(inout), target :: at
    type(c_ptr) :: at_c
    integer(c_int), intent(in) :: input
    integer(c_int), intent(in) :: component
    type(c_ptr) :: address
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:)
    at_c = c_loc(at)
    address = c_mtn_value_at(at_c, input, component)
    res => null()
    if (.not. c_associated(address)) return
    call c_f_pointer(address, flat, [int(MTN_ELEMENT_LANES - 1 + 1, c_int64_t)])
    res(1:MTN_ELEMENT_LANES) => flat
  end function

  function mtn_gradient_at(at, input, component) result(res)
    type(mtn_quadrature), intent(inout), target :: at
    type(c_ptr) :: at_c
    integer(c_int), intent(in) :: input
    integer(c_int), intent(in) :: component
    type(c_ptr) :: address
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :)
    at_c = c_loc(at)
    address = c_mtn_gradient_at(at_c, input, component)
    res => null()
    if (.not. c_associated(address)) return
    call c_f_pointer(address, flat, [int(MTN_ELEMENT_LANES - 1 + 1, c_int64_t) * int(3 - 1 + 1, &
        c_int64_t)])
    res(1:MTN_ELEMENT_LANES, 1:3) => flat
  end function

  function mtn_corners_at(at) result(res)
    type(mtn_quadrature), intent(inout), target :: at
    type(c_ptr) :: at_c
    type(c_ptr) :: address
    type(mtn_quadrature), pointer :: res
    at_c = c_loc(at)
    address = c_mtn_corners_at(at_c)
    res => null()
    if (c_associated(address)) call c_f_pointer(address, res)
  end function

  function mtn_position_at(at) result(res)
    type(mtn_quadrature), intent(inout), target :: at
    type(c_ptr) :: at_c
    type(c_ptr) :: address
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :)
    at_c = c_loc(at)
    address = c_mtn_position_at(at_c)
    res => null()
    if (.not. c_associated(address)) return
    call c_f_pointer(address, flat, [int(MTN_ELEMENT_LANES - 1 + 1, c_int64_t) * int(3 - 1 + 1, &
        c_int64_t)])
    res(1:MTN_ELEMENT_LANES, 1:3) => flat
  end function

  function mtn_normal_at(at) result(res)
    type(mtn_quadrature), intent(inout), target :: at
    type(c_ptr) :: at_c
    type(c_ptr) :: address
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :)
    at_c = c_loc(at)
    address = c_mtn_normal_at(at_c)
    res => null()
    if (.not. c_associated(address)) return
    call c_f_pointer(address, flat, [int(MTN_ELEMENT_LANES - 1 + 1, c_int64_t) * int(3 - 1 + 1, &
        c_int64_t)])
    res(1:MTN_ELEMENT_LANES, 1:3) => flat
  end function

  function mtn_inverse_jacobian_at(at) result(res)
    type(mtn_quadrature), intent(inout), target :: at
    type(c_ptr) :: at_c
    type(c_ptr) :: address
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :, :)
    at_c = c_loc(at)
    address = c_mtn_inverse_jacobian_at(at_c)
    res => null()
    if (.not. c_associated(address)) return
    call c_f_pointer(address, flat, [int(MTN_ELEMENT_LANES - 1 + 1, c_int64_t) * int(3 - 1 + 1, &
        c_int64_t) * int(3 - 1 + 1, c_int64_t)])
    res(1:MTN_ELEMENT_LANES, 1:3, 1:3) => flat
  end function

  function mtn_integral_at(at, reduction) result(res)
    type(mtn_quadrature), intent(inout), target :: at
    type(c_ptr) :: at_c
    integer(c_int), intent(in) :: reduction
    type(c_ptr) :: address
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:)
    at_c = c_loc(at)
    address = c_mtn_integral_at(at_c, reduction)
    res => null()
    if (.not. c_associated(address)) return
    call c_f_pointer(address, flat, [int(MTN_ELEMENT_LANES - 1 + 1, c_int64_t)])
    res(1:MTN_ELEMENT_LANES) => flat
  end function

  function mtn_mesh_group_loop(mesh, group, kernel) result(res)
    type(mtn_mesh), intent(in) :: mesh
    character(*), intent(in), optional :: group
    type(c_ptr) :: group_c
    procedure(mtn_element_kernel) :: kernel
    type(closure) :: held
    type(scratch) :: room
    type(mtn_loop) :: res
    group_c = c_null_ptr
    if (present(group)) group_c = c_text(room, group)
    held%element_kernel_kernel => kernel
    held%notes = blank_notes()
    res%ptr = c_mtn_mesh_group_loop(mesh%ptr, group_c, c_funloc(relay_element_kernel_kernel), &
        kept(held))
    call attach(held%notes, res)
    call release(room)
  end function

  function mtn_mesh_measure(mesh, group) result(res)
    type(mtn_mesh), intent(in) :: mesh
    character(*), intent(in), optional :: group
    type(c_ptr) :: group_c
    type(scratch) :: room
    real(c_double) :: res
    group_c = c_null_ptr
    if (present(group)) group_c = c_text(room, group)
    res = c_mtn_mesh_measure(mesh%ptr, group_c)
    call release(room)
  end function

  function mtn_mesh_integral(mesh, group, field, component) result(res)
    type(mtn_mesh), intent(in) :: mesh
    character(*), intent(in), optional :: group
    type(c_ptr) :: group_c
    type(mtn_field), intent(in) :: field
    integer(c_int), intent(in) :: component
    type(scratch) :: room
    real(c_double) :: res
    group_c = c_null_ptr
    if (present(group)) group_c = c_text(room, group)
    res = c_mtn_mesh_integral(mesh%ptr, group_c, field%ptr, component)
    call release(room)
  end function

  function mtn_mesh_hold(mesh, group, x, desc) result(res)
    type(mtn_mesh), intent(in) :: mesh
    character(*), intent(in), optional :: group
    type(c_ptr) :: group_c
    type(mtn_field), intent(in) :: x
    type(c_mtn_hold_desc), target :: desc_copy
    type(mtn_hold_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_field) :: res
    group_c = c_null_ptr
    if (present(group)) group_c = c_text(room, group)
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_hold_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_mesh_hold(mesh%ptr, group_c, x%ptr, desc_c)
    call release(room)
  end function

  function mesh_side_cell_0(mesh, side) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int64_t), intent(in) :: side
    integer(c_int64_t) :: res
    res = c_mtn_mesh_side_cell(mesh%ptr, side)
  end function

  function mesh_side_cell_1(mesh, side) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int32_t), intent(in) :: side
    integer(c_int64_t) :: res
    res = c_mtn_mesh_side_cell(mesh%ptr, int(side, c_int64_t))
  end function

  function plan_create_0(ctx, ghosts, slots, owners, owner_slots) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int64_t), intent(in) :: ghosts
    integer(c_int64_t), intent(in), target :: slots(*)
    type(c_ptr) :: slots_c
    integer(c_int), intent(in), target :: owners(*)
    type(c_ptr) :: owners_c
    integer(c_int64_t), intent(in), target :: owner_slots(*)
    type(c_ptr) :: owner_slots_c
    type(mtn_plan) :: res
    slots_c = c_loc(slots)
    owners_c = c_loc(owners)
    owner_slots_c = c_loc(owner_slots)
    res%ptr = c_mtn_plan_create(ctx%ptr, ghosts, slots_c, owners_c, owner_slots_c)
  end function

  function plan_create_1(ctx, ghosts, slots, owners, owner_slots) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int32_t), intent(in) :: ghosts
    integer(c_int64_t), intent(in), target :: slots(*)
    type(c_ptr) :: slots_c
    integer(c_int), intent(in), target :: owners(*)
    type(c_ptr) :: owners_c
    integer(c_int64_t), intent(in), target :: owner_slots(*)
    type(c_ptr) :: owner_slots_c
    type(mtn_plan) :: res
    slots_c = c_loc(slots)
    owners_c = c_loc(owners)
    owner_slots_c = c_loc(owner_slots)
    res%ptr = c_mtn_plan_create(ctx%ptr, int(ghosts, c_int64_t), slots_c, owners_c, owner_slots_c)
  end function

  subroutine mtn_plan_destroy(plan)
    type(mtn_plan), intent(in) :: plan
    call c_mtn_plan_destroy(plan%ptr)
  end subroutine

  function mtn_exchange_create(plan, desc) result(res)
    type(mtn_plan), intent(in) :: plan
    type(c_mtn_exchange_desc), target :: desc_copy
    type(mtn_exchange_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_exchange) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_exchange_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_exchange_create(plan%ptr, desc_c)
  end function

  subroutine mtn_exchange_destroy(exchange)
    type(mtn_exchange), intent(in) :: exchange
    call c_mtn_exchange_destroy(exchange%ptr)
  end subroutine

  subroutine mtn_exchange_begin(exchange, arrays)
    type(mtn_exchange), intent(in) :: exchange
    type(c_ptr), intent(in), target :: arrays(*)
    type(c_ptr) :: arrays_c
    arrays_c = c_loc(arrays)
    call c_mtn_exchange_begin(exchange%ptr, arrays_c)
  end subroutine

  function mtn_exchange_test(exchange) result(res)
    type(mtn_exchange), intent(in) :: exchange
    logical :: res
    res = c_mtn_exchange_test(exchange%ptr)
  end function

  subroutine mtn_exchange_end(exchange)
    type(mtn_exchange), intent(in) :: exchange
    call c_mtn_exchange_end(exchange%ptr)
  end subroutine

  function route_0(ctx, count, record_size, records, destinations, received) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int64_t), intent(in) :: count
    integer(c_size_t), intent(in) :: record_size
    type(c_ptr), intent(in) :: records
    integer(c_int), intent(in), target :: destinations(*)
    type(c_ptr) :: destinations_c
    integer(c_int64_t), intent(inout), target :: received
    type(c_ptr) :: received_c
    type(c_ptr) :: res
    destinations_c = c_loc(destinations)
    received_c = c_loc(received)
    res = c_mtn_route(ctx%ptr, count, record_size, records, destinations_c, received_c)
  end function

  function route_1(ctx, count, record_size, records, destinations, received) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int32_t), intent(in) :: count
    integer(c_size_t), intent(in) :: record_size
    type(c_ptr), intent(in) :: records
    integer(c_int), intent(in), target :: destinations(*)
    type(c_ptr) :: destinations_c
    integer(c_int64_t), intent(inout), target :: received
    type(c_ptr) :: received_c
    type(c_ptr) :: res
    destinations_c = c_loc(destinations)
    received_c = c_loc(received)
    res = c_mtn_route(ctx%ptr, int(count, c_int64_t), record_size, records, destinations_c, &
        received_c)
  end function

  function route_2(ctx, count, record_size, records, destinations, received) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int64_t), intent(in) :: count
    integer(c_int32_t), intent(in) :: record_size
    type(c_ptr), intent(in) :: records
    integer(c_int), intent(in), target :: destinations(*)
    type(c_ptr) :: destinations_c
    integer(c_int64_t), intent(inout), target :: received
    type(c_ptr) :: received_c
    type(c_ptr) :: res
    destinations_c = c_loc(destinations)
    received_c = c_loc(received)
    res = c_mtn_route(ctx%ptr, count, int(record_size, c_size_t), records, destinations_c, &
        received_c)
  end function

  function route_3(ctx, count, record_size, records, destinations, received) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int32_t), intent(in) :: count
    integer(c_int32_t), intent(in) :: record_size
    type(c_ptr), intent(in) :: records
    integer(c_int), intent(in), target :: destinations(*)
    type(c_ptr) :: destinations_c
    integer(c_int64_t), intent(inout), target :: received
    type(c_ptr) :: received_c
    type(c_ptr) :: res
    destinations_c = c_loc(destinations)
    received_c = c_loc(received)
    res = c_mtn_route(ctx%ptr, int(count, c_int64_t), int(record_size, c_size_t), records, &
        destinations_c, received_c)
  end function

  subroutine mtn_option_run_controls(ctx)
    type(mtn_context), intent(in) :: ctx
    call c_mtn_option_run_controls(ctx%ptr)
  end subroutine

  function option_steps_0(ctx, fallback) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int64_t), intent(in) :: fallback
    integer(c_int64_t) :: res
    res = c_mtn_option_steps(ctx%ptr, fallback)
  end function

  function option_steps_1(ctx, fallback) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int32_t), intent(in) :: fallback
    integer(c_int64_t) :: res
    res = c_mtn_option_steps(ctx%ptr, int(fallback, c_int64_t))
  end function

  function mtn_option_time(ctx, fallback) result(res)
    type(mtn_context), intent(in) :: ctx
    real(c_double), intent(in) :: fallback
    real(c_double) :: res
    res = c_mtn_option_time(ctx%ptr, fallback)
  end function

  function run_open_0(ctx, steps) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int64_t), intent(in) :: steps
    type(mtn_run) :: res
    res%ptr = c_mtn_run_open(ctx%ptr, steps)
  end function

  function run_open_1(ctx, steps) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int32_t), intent(in) :: steps
    type(mtn_run) :: res
    res%ptr = c_mtn_run_open(ctx%ptr, int(steps, c_int64_t))
  end function

  function mtn_run_open_timed(ctx, end) result(res)
    type(mtn_context), intent(in) :: ctx
    real(c_double), intent(in) :: end
    type(mtn_run) :: res
    res%ptr = c_mtn_run_open_timed(ctx%ptr, end)
  end function

  function mtn_run_default_real(run, option, value) result(res)
    type(mtn_run), intent(in) :: run
    character(*), intent(in) :: option
    type(c_ptr) :: option_c
    real(c_double), intent(in) :: value
    type(scratch) :: room
    real(c_double) :: res
    option_c = c_text(room, option)
    res = c_mtn_run_default_real(run%ptr, option_c, value)
    call release(room)
  end function

  function mtn_run_default_choice(run, option, choices, value) result(res)
    type(mtn_run), intent(in) :: run
    character(*), intent(in) :: option
    type(c_ptr) :: option_c
    character(*), intent(in) :: choices
    type(c_ptr) :: choices_c
    integer(c_int), intent(in) :: value
    type(scratch) :: room
    integer(c_int) :: res
    option_c = c_text(room, option)
    choices_c = c_text(room, choices)
    res = c_mtn_run_default_choice(run%ptr, option_c, choices_c, value)
    call release(room)
  end function

  subroutine mtn_run_track(run, field)
    type(mtn_run), intent(in) :: run
    type(mtn_field), intent(in) :: field
    call c_mtn_run_track(run%ptr, field%ptr)
  end subroutine

  subroutine mtn_run_track_fields(run, count, fields)
    type(mtn_run), intent(in) :: run
    integer(c_int), intent(in) :: count
    type(mtn_field), intent(in), target :: fields(*)
    type(c_ptr) :: fields_c
    fields_c = c_loc(fields)
    call c_mtn_run_track_fields(run%ptr, count, fields_c)
  end subroutine

  subroutine mtn_run_track_derived(run, field)
    type(mtn_run), intent(in) :: run
    type(mtn_field), intent(in) :: field
    call c_mtn_run_track_derived(run%ptr, field%ptr)
  end subroutine

  subroutine mtn_run_keep(run, field)
    type(mtn_run), intent(in) :: run
    type(mtn_field), intent(in) :: field
    call c_mtn_run_keep(run%ptr, field%ptr)
  end subroutine

  subroutine mtn_run_keep_real(run, name, value)
    type(mtn_run), intent(in) :: run
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    real(c_double), pointer, intent(in) :: value
    type(c_ptr) :: value_c
    type(scratch) :: room
    name_c = c_text(room, name)
    value_c = c_loc(value)
    call c_mtn_run_keep_real(run%ptr, name_c, value_c)
    call release(room)
  end subroutine

  subroutine mtn_run_keep_int(run, name, value)
    type(mtn_run), intent(in) :: run
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int64_t), pointer, intent(in) :: value
    type(c_ptr) :: value_c
    type(scratch) :: room
    name_c = c_text(room, name)
    value_c = c_loc(value)
    call c_mtn_run_keep_int(run%ptr, name_c, value_c)
    call release(room)
  end subroutine

  subroutine mtn_run_keep_optional(run, field)
    type(mtn_run), intent(in) :: run
    type(mtn_field), intent(in) :: field
    call c_mtn_run_keep_optional(run%ptr, field%ptr)
  end subroutine

  subroutine mtn_run_until(run, name, value, end)
    type(mtn_run), intent(in) :: run
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    real(c_double), pointer, intent(in) :: value
    type(c_ptr) :: value_c
    real(c_double), intent(in) :: end
    type(scratch) :: room
    name_c = c_text(room, name)
    value_c = c_loc(value)
    call c_mtn_run_until(run%ptr, name_c, value_c, end)
    call release(room)
  end subroutine

  subroutine mtn_run_equal_steps(run, dt)
    type(mtn_run), intent(in) :: run
    real(c_double), intent(in) :: dt
    call c_mtn_run_equal_steps(run%ptr, dt)
  end subroutine

  subroutine mtn_run_before_write(run, hook)
    type(mtn_run), intent(in) :: run
    procedure(mtn_run_hook) :: hook
    type(closure) :: held
    held%run_hook_hook => hook
    call c_mtn_run_before_write(run%ptr, c_funloc(relay_run_hook_hook), kept(held))
  end subroutine

  function mtn_run_series(run, stem, suffix) result(res)
    type(mtn_run), intent(in) :: run
    character(*), intent(in), optional :: stem
    type(c_ptr) :: stem_c
    character(*), intent(in) :: suffix
    type(c_ptr) :: suffix_c
    type(scratch) :: room
    type(mtn_series) :: res
    stem_c = c_null_ptr
    if (present(stem)) stem_c = c_text(room, stem)
    suffix_c = c_text(room, suffix)
    res%ptr = c_mtn_run_series(run%ptr, stem_c, suffix_c)
    call release(room)
  end function

  function mtn_run_log(run, path, columns) result(res)
    type(mtn_run), intent(in) :: run
    character(*), intent(in), optional :: path
    type(c_ptr) :: path_c
    character(*), intent(in) :: columns
    type(c_ptr) :: columns_c
    type(scratch) :: room
    type(mtn_log) :: res
    path_c = c_null_ptr
    if (present(path)) path_c = c_text(room, path)
    columns_c = c_text(room, columns)
    res%ptr = c_mtn_run_log(run%ptr, path_c, columns_c)
    call release(room)
  end function

  function mtn_run_next(run) result(res)
    type(mtn_run), intent(in) :: run
    integer(c_int64_t) :: res
    res = c_mtn_run_next(run%ptr)
  end function

  function mtn_run_step(run) result(res)
    type(mtn_run), intent(in) :: run
    logical :: res
    res = c_mtn_run_step(run%ptr)
  end function

  function mtn_run_advance(run, dt) result(res)
    type(mtn_run), intent(in) :: run
    real(c_double), intent(in) :: dt
    real(c_double) :: res
    res = c_mtn_run_advance(run%ptr, dt)
  end function

  function mtn_run_fit_step(run, dt) result(res)
    type(mtn_run), intent(in) :: run
    real(c_double), intent(in) :: dt
    real(c_double) :: res
    res = c_mtn_run_fit_step(run%ptr, dt)
  end function

  function mtn_run_time(run) result(res)
    type(mtn_run), intent(in) :: run
    real(c_double) :: res
    res = c_mtn_run_time(run%ptr)
  end function

  subroutine mtn_run_end(run)
    type(mtn_run), intent(in) :: run
    call c_mtn_run_end(run%ptr)
  end subroutine

  function mtn_run_restarted(run) result(res)
    type(mtn_run), intent(in) :: run
    logical :: res
    res = c_mtn_run_restarted(run%ptr)
  end function

  function mtn_run_current_step(run) result(res)
    type(mtn_run), intent(in) :: run
    integer(c_int64_t) :: res
    res = c_mtn_run_current_step(run%ptr)
  end function

  function mtn_series_path(series) result(res)
    type(mtn_series), intent(in) :: series
    character(:), allocatable :: res
    res = mtn_string(c_mtn_series_path(series%ptr))
  end function

  subroutine mtn_log_row(log, count, values)
    type(mtn_log), intent(in) :: log
    integer(c_int), intent(in) :: count
    real(c_double), intent(in), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_log_row(log%ptr, count, values_c)
  end subroutine

  function task_result_0(task, bytes) result(res)
    type(mtn_task), intent(inout), target :: task
    type(c_ptr) :: task_c
    integer(c_int64_t), intent(in) :: bytes
    type(c_ptr) :: res
    task_c = c_loc(task)
    res = c_mtn_task_result(task_c, bytes)
  end function

  function task_result_1(task, bytes) result(res)
    type(mtn_task), intent(inout), target :: task
    type(c_ptr) :: task_c
    integer(c_int32_t), intent(in) :: bytes
    type(c_ptr) :: res
    task_c = c_loc(task)
    res = c_mtn_task_result(task_c, int(bytes, c_int64_t))
  end function

  function mtn_task_entry(task, field) result(res)
    type(mtn_task), intent(inout), target :: task
    type(c_ptr) :: task_c
    type(mtn_field), intent(in) :: field
    type(c_ptr) :: res
    task_c = c_loc(task)
    res = c_mtn_task_entry(task_c, field%ptr)
  end function

  subroutine mtn_task_fail_text(task, text)
    type(mtn_task), intent(inout), target :: task
    type(c_ptr) :: task_c
    character(*), intent(in) :: text
    type(c_ptr) :: text_c
    type(scratch) :: room
    task_c = c_loc(task)
    text_c = c_text(room, text)
    call c_mtn_task_fail_text(task_c, text_c)
    call release(room)
  end subroutine

  subroutine mtn_task_serve(task)
    type(mtn_task), intent(inout), target :: task
    type(c_ptr) :: task_c
    task_c = c_loc(task)
    call c_mtn_task_serve(task_c)
  end subroutine

  function mtn_farm_create(ctx, desc) result(res)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_farm_desc), target :: desc_copy
    type(mtn_farm_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_farm) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_farm_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_farm_create(ctx%ptr, desc_c)
  end function

  subroutine mtn_farm_destroy(farm)
    type(mtn_farm), intent(in) :: farm
    call c_mtn_farm_destroy(farm%ptr)
  end subroutine

  function mtn_farm_field(farm, name, type, components) result(res)
    type(mtn_farm), intent(in) :: farm
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int), intent(in) :: type
    integer(c_int), intent(in) :: components
    type(scratch) :: room
    type(mtn_field) :: res
    name_c = c_text(room, name)
    res%ptr = c_mtn_farm_field(farm%ptr, name_c, type, components)
    call release(room)
  end function

  subroutine mtn_farm_run(farm)
    type(mtn_farm), intent(in) :: farm
    call c_mtn_farm_run(farm%ptr)
  end subroutine

  subroutine mtn_run_farm(run, farm)
    type(mtn_run), intent(in) :: run
    type(mtn_farm), intent(in) :: farm
    call c_mtn_run_farm(run%ptr, farm%ptr)
  end subroutine

  function mtn_farm_sum(farm, index) result(res)
    type(mtn_farm), intent(in) :: farm
    integer(c_int), intent(in) :: index
    real(c_double) :: res
    res = c_mtn_farm_sum(farm%ptr, index)
  end function

  function mtn_fft_create(model, desc) result(res)
    type(mtn_field), intent(in) :: model
    type(c_mtn_fft_desc), target :: desc_copy
    type(mtn_fft_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_fft) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_fft_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_fft_create(model%ptr, desc_c)
  end function

  subroutine mtn_fft_destroy(fft)
    type(mtn_fft), intent(in) :: fft
    call c_mtn_fft_destroy(fft%ptr)
  end subroutine

  function mtn_fft_layout(fft) result(res)
    type(mtn_fft), intent(in) :: fft
    type(mtn_layout) :: res
    res%ptr = c_mtn_fft_layout(fft%ptr)
  end function

  function mtn_fft_field(fft, name) result(res)
    type(mtn_fft), intent(in) :: fft
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    type(scratch) :: room
    type(mtn_field) :: res
    name_c = c_text(room, name)
    res%ptr = c_mtn_fft_field(fft%ptr, name_c)
    call release(room)
  end function

  subroutine mtn_fft_forward(fft, spectrum, field)
    type(mtn_fft), intent(in) :: fft
    type(mtn_field), intent(in) :: spectrum
    type(mtn_field), intent(in) :: field
    call c_mtn_fft_forward(fft%ptr, spectrum%ptr, field%ptr)
  end subroutine

  subroutine mtn_fft_backward(fft, field, spectrum)
    type(mtn_fft), intent(in) :: fft
    type(mtn_field), intent(in) :: field
    type(mtn_field), intent(in) :: spectrum
    call c_mtn_fft_backward(fft%ptr, field%ptr, spectrum%ptr)
  end subroutine

  function mtn_fft_loop(fft, kernel) result(res)
    type(mtn_fft), intent(in) :: fft
    procedure(mtn_mode_kernel) :: kernel
    type(closure) :: held
    type(mtn_loop) :: res
    held%mode_kernel_kernel => kernel
    held%notes = blank_notes()
    res%ptr = c_mtn_fft_loop(fft%ptr, c_funloc(relay_mode_kernel_kernel), kept(held))
    call attach(held%notes, res)
  end function

  subroutine mtn_fft_poisson(fft, f, u, desc)
    type(mtn_fft), intent(in) :: fft
    type(mtn_field), intent(in) :: f
    type(mtn_field), intent(in) :: u
    type(c_mtn_poisson_desc), target :: desc_copy
    type(mtn_poisson_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_poisson_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    call c_mtn_fft_poisson(fft%ptr, f%ptr, u%ptr, desc_c)
  end subroutine

  function mtn_mesh_read(ctx, path) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    type(scratch) :: room
    type(mtn_mesh) :: res
    path_c = c_text(room, path)
    res%ptr = c_mtn_mesh_read(ctx%ptr, path_c)
    call release(room)
  end function

  subroutine mtn_field_read(name, field)
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    type(mtn_field), intent(in) :: field
    type(scratch) :: room
    name_c = c_text(room, name)
    call c_mtn_field_read(name_c, field%ptr)
    call release(room)
  end subroutine

  function mtn_mesh_read_result(ctx, path) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    type(scratch) :: room
    type(mtn_mesh) :: res
    path_c = c_text(room, path)
    res%ptr = c_mtn_mesh_read_result(ctx%ptr, path_c)
    call release(room)
  end function

  subroutine mtn_field_read_result(path, name, field)
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    character(*), intent(in), optional :: name
    type(c_ptr) :: name_c
    type(mtn_field), intent(in) :: field
    type(scratch) :: room
    path_c = c_text(room, path)
    name_c = c_null_ptr
    if (present(name)) name_c = c_text(room, name)
    call c_mtn_field_read_result(path_c, name_c, field%ptr)
    call release(room)
  end subroutine

  subroutine mtn_output_check(ctx, path)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in), optional :: path
    type(c_ptr) :: path_c
    type(scratch) :: room
    path_c = c_null_ptr
    if (present(path)) path_c = c_text(room, path)
    call c_mtn_output_check(ctx%ptr, path_c)
    call release(room)
  end subroutine

  subroutine mtn_field_write(path, count, fields)
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    integer(c_int), intent(in) :: count
    type(mtn_field), intent(in), target :: fields(*)
    type(c_ptr) :: fields_c
    type(scratch) :: room
    path_c = c_text(room, path)
    fields_c = c_loc(fields)
    call c_mtn_field_write(path_c, count, fields_c)
    call release(room)
  end subroutine

  subroutine mtn_field_write_result(count, fields)
    integer(c_int), intent(in) :: count
    type(mtn_field), intent(in), target :: fields(*)
    type(c_ptr) :: fields_c
    fields_c = c_loc(fields)
    call c_mtn_field_write_result(count, fields_c)
  end subroutine

  subroutine mtn_matrix_write(path, matrix)
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    type(mtn_matrix), intent(in) :: matrix
    type(scratch) :: room
    path_c = c_text(room, path)
    call c_mtn_matrix_write(path_c, matrix%ptr)
    call release(room)
  end subroutine

  subroutine mtn_field_write_column(path, vector)
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    type(mtn_field), intent(in) :: vector
    type(scratch) :: room
    path_c = c_text(room, path)
    call c_mtn_field_write_column(path_c, vector%ptr)
    call release(room)
  end subroutine

  function mtn_particle_file_open(ctx, path, columns) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    character(*), intent(in), optional :: columns
    type(c_ptr) :: columns_c
    type(scratch) :: room
    type(mtn_particle_file) :: res
    path_c = c_text(room, path)
    columns_c = c_null_ptr
    if (present(columns)) columns_c = c_text(room, columns)
    res%ptr = c_mtn_particle_file_open(ctx%ptr, path_c, columns_c)
    call release(room)
  end function

  subroutine mtn_particle_file_close(file)
    type(mtn_particle_file), intent(in) :: file
    call c_mtn_particle_file_close(file%ptr)
  end subroutine

  function mtn_particle_file_count(file) result(res)
    type(mtn_particle_file), intent(in) :: file
    integer(c_int64_t) :: res
    res = c_mtn_particle_file_count(file%ptr)
  end function

  function mtn_particle_file_info(file) result(res)
    type(mtn_particle_file), intent(in) :: file
    type(c_ptr) :: address
    type(mtn_particle_info), pointer :: res
    address = c_mtn_particle_file_info(file%ptr)
    res => null()
    if (c_associated(address)) call c_f_pointer(address, res)
  end function

  subroutine mtn_particle_file_read_types(file, types)
    type(mtn_particle_file), intent(in) :: file
    type(mtn_field), intent(in) :: types
    call c_mtn_particle_file_read_types(file%ptr, types%ptr)
  end subroutine

  subroutine mtn_particle_file_carry(file, particles)
    type(mtn_particle_file), intent(in) :: file
    type(mtn_particles), intent(in) :: particles
    call c_mtn_particle_file_carry(file%ptr, particles%ptr)
  end subroutine

  subroutine mtn_particle_file_read(file, positions, velocities, masses, labels)
    type(mtn_particle_file), intent(in) :: file
    type(mtn_field), intent(in) :: positions
    type(mtn_field), intent(in) :: velocities
    type(mtn_field), intent(in) :: masses
    type(mtn_field), intent(in) :: labels
    call c_mtn_particle_file_read(file%ptr, positions%ptr, velocities%ptr, masses%ptr, labels%ptr)
  end subroutine

  subroutine mtn_particle_file_columns(file, names, field)
    type(mtn_particle_file), intent(in) :: file
    character(*), intent(in) :: names
    type(c_ptr) :: names_c
    type(mtn_field), intent(in) :: field
    type(scratch) :: room
    names_c = c_text(room, names)
    call c_mtn_particle_file_columns(file%ptr, names_c, field%ptr)
    call release(room)
  end subroutine

  function mtn_dense_file_open(ctx, name, transpose) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    logical, intent(in) :: transpose
    type(scratch) :: room
    type(mtn_dense_file) :: res
    name_c = c_text(room, name)
    res%ptr = c_mtn_dense_file_open(ctx%ptr, name_c, logical(transpose, c_bool))
    call release(room)
  end function

  subroutine mtn_dense_file_close(file)
    type(mtn_dense_file), intent(in) :: file
    call c_mtn_dense_file_close(file%ptr)
  end subroutine

  function mtn_dense_file_rows(file) result(res)
    type(mtn_dense_file), intent(in) :: file
    integer(c_int64_t) :: res
    res = c_mtn_dense_file_rows(file%ptr)
  end function

  function mtn_dense_file_columns(file) result(res)
    type(mtn_dense_file), intent(in) :: file
    integer(c_int64_t) :: res
    res = c_mtn_dense_file_columns(file%ptr)
  end function

  subroutine mtn_dense_file_read(file, matrix)
    type(mtn_dense_file), intent(in) :: file
    type(mtn_dense), intent(in) :: matrix
    call c_mtn_dense_file_read(file%ptr, matrix%ptr)
  end subroutine

  function mtn_dense_result_open(count, matrices) result(res)
    integer(c_int), intent(in) :: count
    type(mtn_dense), intent(in), target :: matrices(*)
    type(c_ptr) :: matrices_c
    type(mtn_dense_result) :: res
    matrices_c = c_loc(matrices)
    res%ptr = c_mtn_dense_result_open(count, matrices_c)
  end function

  subroutine mtn_dense_result_write(result)
    type(mtn_dense_result), intent(in) :: result
    call c_mtn_dense_result_write(result%ptr)
  end subroutine

  subroutine mtn_option_newton(ctx, name, desc)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in), optional :: name
    type(c_ptr) :: name_c
    type(c_mtn_newton_desc), target :: desc_copy
    type(mtn_newton_desc), intent(inout), target :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    name_c = c_null_ptr
    if (present(name)) name_c = c_text(room, name)
    desc_copy = to_mtn_newton_desc(room, desc)
    desc_c = c_loc(desc_copy)
    call c_mtn_option_newton(ctx%ptr, name_c, desc_c)
    desc%tolerance = desc_copy%tolerance
    desc%scale = desc_copy%scale
    desc%max_steps = desc_copy%max_steps
    if (c_associated(desc_copy%name)) desc%name = mtn_string(desc_copy%name)
    desc%monitor = desc_copy%monitor
    desc%check = desc_copy%check
    call release(room)
  end subroutine

  function mtn_newton_create(u, desc) result(res)
    type(mtn_field), intent(in) :: u
    type(c_mtn_newton_desc), target :: desc_copy
    type(mtn_newton_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(scratch) :: room
    type(mtn_newton) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_newton_desc(room, desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_newton_create(u%ptr, desc_c)
    call release(room)
  end function

  subroutine mtn_newton_destroy(newton)
    type(mtn_newton), intent(in) :: newton
    call c_mtn_newton_destroy(newton%ptr)
  end subroutine

  subroutine mtn_newton_add_loop(newton, loop)
    type(mtn_newton), intent(in) :: newton
    type(mtn_loop), intent(in) :: loop
    call c_mtn_newton_add_loop(newton%ptr, loop%ptr)
  end subroutine

  subroutine mtn_newton_shift(newton, weight, mass, lumped, origin)
    type(mtn_newton), intent(in) :: newton
    real(c_double), intent(in) :: weight
    type(mtn_matrix), intent(in) :: mass
    type(mtn_field), intent(in) :: lumped
    type(mtn_field), intent(in) :: origin
    call c_mtn_newton_shift(newton%ptr, weight, mass%ptr, lumped%ptr, origin%ptr)
  end subroutine

  function mtn_newton_evaluate(newton, r) result(res)
    type(mtn_newton), intent(in) :: newton
    type(mtn_field), intent(in) :: r
    logical :: res
    res = c_mtn_newton_evaluate(newton%ptr, r%ptr)
  end function

  subroutine mtn_kernel_out_of_range(text)
    character(*), intent(in) :: text
    type(c_ptr) :: text_c
    type(scratch) :: room
    text_c = c_text(room, text)
    call c_mtn_kernel_out_of_range(text_c)
    call release(room)
  end subroutine

  function mtn_newton_solve(newton) result(res)
    type(mtn_newton), intent(in) :: newton
    logical :: res
    res = c_mtn_newton_solve(newton%ptr)
  end function

  function mtn_newton_step(newton) result(res)
    type(mtn_newton), intent(in) :: newton
    integer(c_int) :: res
    res = c_mtn_newton_step(newton%ptr)
  end function

  function mtn_newton_steps(newton) result(res)
    type(mtn_newton), intent(in) :: newton
    integer(c_int64_t) :: res
    res = c_mtn_newton_steps(newton%ptr)
  end function

  function mtn_newton_iterations(newton) result(res)
    type(mtn_newton), intent(in) :: newton
    integer(c_int64_t) :: res
    res = c_mtn_newton_iterations(newton%ptr)
  end function

  function mtn_newton_method(newton) result(res)
    type(mtn_newton), intent(in) :: newton
    character(:), allocatable :: res
    res = mtn_string(c_mtn_newton_method(newton%ptr))
  end function

  function mtn_newton_outcome_code(newton) result(res)
    type(mtn_newton), intent(in) :: newton
    integer(c_int) :: res
    res = c_mtn_newton_outcome_code(newton%ptr)
  end function

  function mtn_newton_outcome(newton) result(res)
    type(mtn_newton), intent(in) :: newton
    character(:), allocatable :: res
    res = mtn_string(c_mtn_newton_outcome(newton%ptr))
  end function

  function mtn_integrator_create(count, fields, rates, desc) result(res)
    integer(c_int), intent(in) :: count
    type(mtn_field), intent(in), target :: fields(*)
    type(c_ptr) :: fields_c
    type(mtn_field), intent(in), target, optional :: rates(*)
    type(c_ptr) :: rates_c
    type(c_mtn_integrator_desc), target :: desc_copy
    type(mtn_integrator_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_integrator) :: res
    fields_c = c_loc(fields)
    rates_c = c_null_ptr
    if (present(rates)) rates_c = c_loc(rates)
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_integrator_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_integrator_create(count, fields_c, rates_c, desc_c)
  end function

  function mtn_loop_integrator(loop, desc) result(res)
    type(mtn_loop), intent(in) :: loop
    type(c_mtn_integrator_desc), target :: desc_copy
    type(mtn_integrator_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_integrator) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_integrator_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_loop_integrator(loop%ptr, desc_c)
  end function

  subroutine mtn_integrator_destroy(integrator)
    type(mtn_integrator), intent(in) :: integrator
    call c_mtn_integrator_destroy(integrator%ptr)
  end subroutine

  function mtn_run_integrate(run, integrator, dt) result(res)
    type(mtn_run), intent(in) :: run
    type(mtn_integrator), intent(in) :: integrator
    real(c_double), intent(in) :: dt
    real(c_double) :: res
    res = c_mtn_run_integrate(run%ptr, integrator%ptr, dt)
  end function

  subroutine mtn_integrator_advance(integrator, from, to, dt)
    type(mtn_integrator), intent(in) :: integrator
    real(c_double), intent(in) :: from
    real(c_double), intent(in) :: to
    real(c_double), intent(in) :: dt
    call c_mtn_integrator_advance(integrator%ptr, from, to, dt)
  end subroutine

  function mtn_integrator_steps(integrator) result(res)
    type(mtn_integrator), intent(in) :: integrator
    integer(c_int64_t) :: res
    res = c_mtn_integrator_steps(integrator%ptr)
  end function

  function mtn_integrator_rejections(integrator) result(res)
    type(mtn_integrator), intent(in) :: integrator
    integer(c_int64_t) :: res
    res = c_mtn_integrator_rejections(integrator%ptr)
  end function

  function mtn_integrator_stages(integrator) result(res)
    type(mtn_integrator), intent(in) :: integrator
    integer(c_int64_t) :: res
    res = c_mtn_integrator_stages(integrator%ptr)
  end function

  function lu_factor_0(size, matrix, least_pivot) result(res)
    integer(c_int64_t), intent(in) :: size
    real(c_double), intent(inout), target :: matrix(*)
    type(c_ptr) :: matrix_c
    real(c_double), intent(in) :: least_pivot
    integer(c_int64_t) :: res
    matrix_c = c_loc(matrix)
    res = c_mtn_lu_factor(size, matrix_c, least_pivot)
  end function

  function lu_factor_1(size, matrix, least_pivot) result(res)
    integer(c_int32_t), intent(in) :: size
    real(c_double), intent(inout), target :: matrix(*)
    type(c_ptr) :: matrix_c
    real(c_double), intent(in) :: least_pivot
    integer(c_int64_t) :: res
    matrix_c = c_loc(matrix)
    res = c_mtn_lu_factor(int(size, c_int64_t), matrix_c, least_pivot)
  end function

  subroutine lu_solve_0(size, factors, vector)
    integer(c_int64_t), intent(in) :: size
    real(c_double), intent(in), target :: factors(*)
    type(c_ptr) :: factors_c
    real(c_double), intent(inout), target :: vector(*)
    type(c_ptr) :: vector_c
    factors_c = c_loc(factors)
    vector_c = c_loc(vector)
    call c_mtn_lu_solve(size, factors_c, vector_c)
  end subroutine

  subroutine lu_solve_1(size, factors, vector)
    integer(c_int32_t), intent(in) :: size
    real(c_double), intent(in), target :: factors(*)
    type(c_ptr) :: factors_c
    real(c_double), intent(inout), target :: vector(*)
    type(c_ptr) :: vector_c
    factors_c = c_loc(factors)
    vector_c = c_loc(vector)
    call c_mtn_lu_solve(int(size, c_int64_t), factors_c, vector_c)
  end subroutine

  function option_int_0(ctx, name, fallback, help) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int64_t), intent(in) :: fallback
    character(*), intent(in) :: help
    type(c_ptr) :: help_c
    type(scratch) :: room
    integer(c_int64_t) :: res
    name_c = c_text(room, name)
    help_c = c_text(room, help)
    res = c_mtn_option_int(ctx%ptr, name_c, fallback, help_c)
    call release(room)
  end function

  function option_int_1(ctx, name, fallback, help) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int32_t), intent(in) :: fallback
    character(*), intent(in) :: help
    type(c_ptr) :: help_c
    type(scratch) :: room
    integer(c_int64_t) :: res
    name_c = c_text(room, name)
    help_c = c_text(room, help)
    res = c_mtn_option_int(ctx%ptr, name_c, int(fallback, c_int64_t), help_c)
    call release(room)
  end function

  function mtn_option_real(ctx, name, fallback, help) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    real(c_double), intent(in) :: fallback
    character(*), intent(in) :: help
    type(c_ptr) :: help_c
    type(scratch) :: room
    real(c_double) :: res
    name_c = c_text(room, name)
    help_c = c_text(room, help)
    res = c_mtn_option_real(ctx%ptr, name_c, fallback, help_c)
    call release(room)
  end function

  function mtn_option_flag(ctx, name, help) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    character(*), intent(in) :: help
    type(c_ptr) :: help_c
    type(scratch) :: room
    logical :: res
    name_c = c_text(room, name)
    help_c = c_text(room, help)
    res = c_mtn_option_flag(ctx%ptr, name_c, help_c)
    call release(room)
  end function

  subroutine mtn_option_sizes(ctx, name, count, sizes, help)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int), intent(in) :: count
    integer(c_int64_t), intent(inout), target :: sizes(*)
    type(c_ptr) :: sizes_c
    character(*), intent(in) :: help
    type(c_ptr) :: help_c
    type(scratch) :: room
    name_c = c_text(room, name)
    sizes_c = c_loc(sizes)
    help_c = c_text(room, help)
    call c_mtn_option_sizes(ctx%ptr, name_c, count, sizes_c, help_c)
    call release(room)
  end subroutine

  subroutine mtn_option_reals(ctx, name, count, values, help)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    character(*), intent(in) :: help
    type(c_ptr) :: help_c
    type(scratch) :: room
    name_c = c_text(room, name)
    values_c = c_loc(values)
    help_c = c_text(room, help)
    call c_mtn_option_reals(ctx%ptr, name_c, count, values_c, help_c)
    call release(room)
  end subroutine

  subroutine mtn_option_reals_by_kind(ctx, name, fallback, count, values, help)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    real(c_double), intent(in) :: fallback
    integer(c_int), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    character(*), intent(in) :: help
    type(c_ptr) :: help_c
    type(scratch) :: room
    name_c = c_text(room, name)
    values_c = c_loc(values)
    help_c = c_text(room, help)
    call c_mtn_option_reals_by_kind(ctx%ptr, name_c, fallback, count, values_c, help_c)
    call release(room)
  end subroutine

  function mtn_option_file(ctx, name, fallback, help) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    character(*), intent(in), optional :: fallback
    type(c_ptr) :: fallback_c
    character(*), intent(in) :: help
    type(c_ptr) :: help_c
    type(scratch) :: room
    character(:), allocatable :: res
    name_c = c_text(room, name)
    fallback_c = c_null_ptr
    if (present(fallback)) fallback_c = c_text(room, fallback)
    help_c = c_text(room, help)
    res = mtn_string(c_mtn_option_file(ctx%ptr, name_c, fallback_c, help_c))
    call release(room)
  end function

  function mtn_option_text(ctx, name, fallback, help) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    character(*), intent(in), optional :: fallback
    type(c_ptr) :: fallback_c
    character(*), intent(in) :: help
    type(c_ptr) :: help_c
    type(scratch) :: room
    character(:), allocatable :: res
    name_c = c_text(room, name)
    fallback_c = c_null_ptr
    if (present(fallback)) fallback_c = c_text(room, fallback)
    help_c = c_text(room, help)
    res = mtn_string(c_mtn_option_text(ctx%ptr, name_c, fallback_c, help_c))
    call release(room)
  end function

  function mtn_option_choice(ctx, name, choices, fallback, help) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    character(*), intent(in) :: choices
    type(c_ptr) :: choices_c
    integer(c_int), intent(in) :: fallback
    character(*), intent(in) :: help
    type(c_ptr) :: help_c
    type(scratch) :: room
    integer(c_int) :: res
    name_c = c_text(room, name)
    choices_c = c_text(room, choices)
    help_c = c_text(room, help)
    res = c_mtn_option_choice(ctx%ptr, name_c, choices_c, fallback, help_c)
    call release(room)
  end function

  function mtn_option_given(ctx, name) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    type(scratch) :: room
    logical :: res
    name_c = c_text(room, name)
    res = c_mtn_option_given(ctx%ptr, name_c)
    call release(room)
  end function

  subroutine mtn_option_mark_control(ctx, name)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    type(scratch) :: room
    name_c = c_text(room, name)
    call c_mtn_option_mark_control(ctx%ptr, name_c)
    call release(room)
  end subroutine

  subroutine mtn_option_refuse_text(ctx, name, text)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    character(*), intent(in) :: text
    type(c_ptr) :: text_c
    type(scratch) :: room
    name_c = c_text(room, name)
    text_c = c_text(room, text)
    call c_mtn_option_refuse_text(ctx%ptr, name_c, text_c)
    call release(room)
  end subroutine

  function mtn_argument(ctx, name, help) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    character(*), intent(in) :: help
    type(c_ptr) :: help_c
    type(scratch) :: room
    character(:), allocatable :: res
    name_c = c_text(room, name)
    help_c = c_text(room, help)
    res = mtn_string(c_mtn_argument(ctx%ptr, name_c, help_c))
    call release(room)
  end function

  function mtn_options_close(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    logical :: res
    res = c_mtn_options_close(ctx%ptr)
  end function

  subroutine mtn_options_allow_late(ctx)
    type(mtn_context), intent(in) :: ctx
    call c_mtn_options_allow_late(ctx%ptr)
  end subroutine

  function mtn_particles_create(ctx, desc) result(res)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_particles_desc), target :: desc_copy
    type(mtn_particles_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_particles) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_particles_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_particles_create(ctx%ptr, desc_c)
  end function

  subroutine mtn_option_rebalance(ctx)
    type(mtn_context), intent(in) :: ctx
    call c_mtn_option_rebalance(ctx%ptr)
  end subroutine

  subroutine mtn_particles_destroy(particles)
    type(mtn_particles), intent(in) :: particles
    call c_mtn_particles_destroy(particles%ptr)
  end subroutine

  function mtn_particles_layout(particles) result(res)
    type(mtn_particles), intent(in) :: particles
    type(mtn_layout) :: res
    res%ptr = c_mtn_particles_layout(particles%ptr)
  end function

  function mtn_particles_positions(particles) result(res)
    type(mtn_particles), intent(in) :: particles
    type(mtn_field) :: res
    res%ptr = c_mtn_particles_positions(particles%ptr)
  end function

  function mtn_particles_work(particles) result(res)
    type(mtn_particles), intent(in) :: particles
    type(mtn_field) :: res
    res%ptr = c_mtn_particles_work(particles%ptr)
  end function

  subroutine mtn_particles_update(particles)
    type(mtn_particles), intent(in) :: particles
    call c_mtn_particles_update(particles%ptr)
  end subroutine

  subroutine mtn_particles_for_each(particles, kernel)
    type(mtn_particles), intent(in) :: particles
    procedure(mtn_range_kernel) :: kernel
    type(closure) :: held
    held%range_kernel_kernel => kernel
    call c_mtn_particles_for_each(particles%ptr, c_funloc(relay_range_kernel_kernel), kept(held))
  end subroutine

  function mtn_particles_pair_loop(particles, kernel) result(res)
    type(mtn_particles), intent(in) :: particles
    procedure(mtn_pair_kernel) :: kernel
    type(closure) :: held
    type(mtn_loop) :: res
    held%pair_kernel_kernel => kernel
    held%notes = blank_notes()
    res%ptr = c_mtn_particles_pair_loop(particles%ptr, c_funloc(relay_pair_kernel_kernel), &
        kept(held))
    call attach(held%notes, res)
  end function

  subroutine mtn_particles_for_pairs(particles, kernel, count, reads)
    type(mtn_particles), intent(in) :: particles
    procedure(mtn_pair_kernel) :: kernel
    type(closure) :: held
    integer(c_int), intent(in) :: count
    type(mtn_field), intent(in), target, optional :: reads(*)
    type(c_ptr) :: reads_c
    held%pair_kernel_kernel => kernel
    reads_c = c_null_ptr
    if (present(reads)) reads_c = c_loc(reads)
    call c_mtn_particles_for_pairs(particles%ptr, c_funloc(relay_pair_kernel_kernel), kept(held), &
        count, reads_c)
  end subroutine

  subroutine mtn_particles_move(particles, owners)
    type(mtn_particles), intent(in) :: particles
    integer(c_int), intent(in), target :: owners(*)
    type(c_ptr) :: owners_c
    owners_c = c_loc(owners)
    call c_mtn_particles_move(particles%ptr, owners_c)
  end subroutine

  function particles_add_0(particles, count) result(res)
    type(mtn_particles), intent(in) :: particles
    integer(c_int64_t), intent(in) :: count
    integer(c_int64_t) :: res
    res = c_mtn_particles_add(particles%ptr, count)
  end function

  function particles_add_1(particles, count) result(res)
    type(mtn_particles), intent(in) :: particles
    integer(c_int32_t), intent(in) :: count
    integer(c_int64_t) :: res
    res = c_mtn_particles_add(particles%ptr, int(count, c_int64_t))
  end function

  function mtn_particles_copy(particles, copies) result(res)
    type(mtn_particles), intent(in) :: particles
    integer(c_int64_t), intent(in), target :: copies(*)
    type(c_ptr) :: copies_c
    integer(c_int64_t) :: res
    copies_c = c_loc(copies)
    res = c_mtn_particles_copy(particles%ptr, copies_c)
  end function

  subroutine mtn_particles_remove(particles, gone)
    type(mtn_particles), intent(in) :: particles
    logical(c_bool), intent(in), target :: gone(*)
    type(c_ptr) :: gone_c
    gone_c = c_loc(gone)
    call c_mtn_particles_remove(particles%ptr, gone_c)
  end subroutine

  function mtn_particles_imbalance(particles) result(res)
    type(mtn_particles), intent(in) :: particles
    real(c_double) :: res
    res = c_mtn_particles_imbalance(particles%ptr)
  end function

  function mtn_particles_rebalances(particles) result(res)
    type(mtn_particles), intent(in) :: particles
    integer(c_int64_t) :: res
    res = c_mtn_particles_rebalances(particles%ptr)
  end function

  subroutine mtn_particles_gather(particles, field, all)
    type(mtn_particles), intent(in) :: particles
    type(mtn_field), intent(in) :: field
    type(c_ptr), intent(in) :: all
    call c_mtn_particles_gather(particles%ptr, field%ptr, all)
  end subroutine

  function mtn_particles_sum_loop(particles, kernel) result(res)
    type(mtn_particles), intent(in) :: particles
    procedure(mtn_pair_sums_kernel) :: kernel
    type(closure) :: held
    type(mtn_loop) :: res
    held%pair_sums_kernel_kernel => kernel
    held%notes = blank_notes()
    res%ptr = c_mtn_particles_sum_loop(particles%ptr, c_funloc(relay_pair_sums_kernel_kernel), &
        kept(held))
    call attach(held%notes, res)
  end function

  subroutine mtn_graph_partition(ctx, graph, owners)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_graph_desc), target :: graph_copy
    type(mtn_graph_desc), intent(in), target, optional :: graph
    type(c_ptr) :: graph_c
    integer(c_int), intent(inout), target :: owners(*)
    type(c_ptr) :: owners_c
    graph_c = c_null_ptr
    if (present(graph)) graph_copy = to_mtn_graph_desc(graph)
    if (present(graph)) graph_c = c_loc(graph_copy)
    owners_c = c_loc(owners)
    call c_mtn_graph_partition(ctx%ptr, graph_c, owners_c)
  end subroutine

  subroutine mtn_graph_balancer(grid, work, owners)
    type(mtn_adaptive), intent(in) :: grid
    real(c_double), intent(in), target, optional :: work(*)
    type(c_ptr) :: work_c
    integer(c_int), intent(inout), target :: owners(*)
    type(c_ptr) :: owners_c
    work_c = c_null_ptr
    if (present(work)) work_c = c_loc(work)
    owners_c = c_loc(owners)
    call c_mtn_graph_balancer(grid%ptr, work_c, owners_c)
  end subroutine

  subroutine mtn_option_balancer(ctx, desc)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_adaptive_desc), target :: desc_copy
    type(mtn_adaptive_desc), intent(inout), target :: desc
    type(c_ptr) :: desc_c
    desc_copy = to_mtn_adaptive_desc(desc)
    desc_c = c_loc(desc_copy)
    call c_mtn_option_balancer(ctx%ptr, desc_c)
    desc%levels = desc_copy%levels
    desc%block = desc_copy%block
    desc%margin = desc_copy%margin
    desc%timed = desc_copy%timed
    desc%balancer = desc_copy%balancer
    desc%subcycling = desc_copy%subcycling
  end subroutine

  subroutine mtn_mesh_partition(mesh, weights)
    type(mtn_mesh), intent(in) :: mesh
    real(c_double), intent(in), target, optional :: weights(*)
    type(c_ptr) :: weights_c
    weights_c = c_null_ptr
    if (present(weights)) weights_c = c_loc(weights)
    call c_mtn_mesh_partition(mesh%ptr, weights_c)
  end subroutine

  function mtn_mesh_repartition(mesh, weights) result(res)
    type(mtn_mesh), intent(in) :: mesh
    real(c_double), intent(in), target, optional :: weights(*)
    type(c_ptr) :: weights_c
    integer(c_int64_t) :: res
    weights_c = c_null_ptr
    if (present(weights)) weights_c = c_loc(weights)
    res = c_mtn_mesh_repartition(mesh%ptr, weights_c)
  end function

  function mtn_mesh_rebalance(mesh, work) result(res)
    type(mtn_mesh), intent(in) :: mesh
    type(mtn_field), intent(in) :: work
    integer(c_int64_t) :: res
    res = c_mtn_mesh_rebalance(mesh%ptr, work%ptr)
  end function

  function mtn_mesh_imbalance(mesh, weights) result(res)
    type(mtn_mesh), intent(in) :: mesh
    real(c_double), intent(in), target, optional :: weights(*)
    type(c_ptr) :: weights_c
    real(c_double) :: res
    weights_c = c_null_ptr
    if (present(weights)) weights_c = c_loc(weights)
    res = c_mtn_mesh_imbalance(mesh%ptr, weights_c)
  end function

  subroutine mtn_mesh_cut(mesh, between_nodes, within_nodes)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int64_t), intent(inout), target :: between_nodes
    type(c_ptr) :: between_nodes_c
    integer(c_int64_t), intent(inout), target :: within_nodes
    type(c_ptr) :: within_nodes_c
    between_nodes_c = c_loc(between_nodes)
    within_nodes_c = c_loc(within_nodes)
    call c_mtn_mesh_cut(mesh%ptr, between_nodes_c, within_nodes_c)
  end subroutine

  subroutine mtn_mesh_report_partition(mesh, weights)
    type(mtn_mesh), intent(in) :: mesh
    real(c_double), intent(in), target, optional :: weights(*)
    type(c_ptr) :: weights_c
    weights_c = c_null_ptr
    if (present(weights)) weights_c = c_loc(weights)
    call c_mtn_mesh_report_partition(mesh%ptr, weights_c)
  end subroutine

  function grid_particles_0(grid, count) result(res)
    type(mtn_grid), intent(in) :: grid
    integer(c_int64_t), intent(in) :: count
    type(mtn_particles) :: res
    res%ptr = c_mtn_grid_particles(grid%ptr, count)
  end function

  function grid_particles_1(grid, count) result(res)
    type(mtn_grid), intent(in) :: grid
    integer(c_int32_t), intent(in) :: count
    type(mtn_particles) :: res
    res%ptr = c_mtn_grid_particles(grid%ptr, int(count, c_int64_t))
  end function

  subroutine mtn_particles_deposit(particles, cloud, onto, factor, amounts, first)
    type(mtn_particles), intent(in) :: particles
    integer(c_int), intent(in) :: cloud
    type(mtn_field), intent(in) :: onto
    real(c_double), intent(in) :: factor
    type(mtn_field), intent(in) :: amounts
    integer(c_int), intent(in) :: first
    call c_mtn_particles_deposit(particles%ptr, cloud, onto%ptr, factor, amounts%ptr, first)
  end subroutine

  subroutine mtn_particles_sample(particles, cloud, from, values, first)
    type(mtn_particles), intent(in) :: particles
    integer(c_int), intent(in) :: cloud
    type(mtn_field), intent(in) :: from
    type(mtn_field), intent(in) :: values
    integer(c_int), intent(in) :: first
    call c_mtn_particles_sample(particles%ptr, cloud, from%ptr, values%ptr, first)
  end subroutine

  function probes_create_0(mesh, count, points) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(in), target :: points(*)
    type(c_ptr) :: points_c
    type(mtn_probes) :: res
    points_c = c_loc(points)
    res%ptr = c_mtn_probes_create(mesh%ptr, count, points_c)
  end function

  function probes_create_1(mesh, count, points) result(res)
    type(mtn_mesh), intent(in) :: mesh
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(in), target :: points(*)
    type(c_ptr) :: points_c
    type(mtn_probes) :: res
    points_c = c_loc(points)
    res%ptr = c_mtn_probes_create(mesh%ptr, int(count, c_int64_t), points_c)
  end function

  subroutine mtn_probes_destroy(probes)
    type(mtn_probes), intent(in) :: probes
    call c_mtn_probes_destroy(probes%ptr)
  end subroutine

  function probes_cell_0(probes, point) result(res)
    type(mtn_probes), intent(in) :: probes
    integer(c_int64_t), intent(in) :: point
    integer(c_int64_t) :: res
    res = c_mtn_probes_cell(probes%ptr, point)
  end function

  function probes_cell_1(probes, point) result(res)
    type(mtn_probes), intent(in) :: probes
    integer(c_int32_t), intent(in) :: point
    integer(c_int64_t) :: res
    res = c_mtn_probes_cell(probes%ptr, int(point, c_int64_t))
  end function

  subroutine mtn_probes_evaluate(probes, field, values)
    type(mtn_probes), intent(in) :: probes
    type(mtn_field), intent(in) :: field
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_probes_evaluate(probes%ptr, field%ptr, values_c)
  end subroutine

  subroutine mtn_mesh_nearest_node(mesh, point, nearest)
    type(mtn_mesh), intent(in) :: mesh
    real(c_double), intent(in), target :: point(3)
    type(c_ptr) :: point_c
    real(c_double), intent(inout), target :: nearest(3)
    type(c_ptr) :: nearest_c
    point_c = c_loc(point)
    nearest_c = c_loc(nearest)
    call c_mtn_mesh_nearest_node(mesh%ptr, point_c, nearest_c)
  end subroutine

  subroutine mtn_field_interpolate(to, from)
    type(mtn_field), intent(in) :: to
    type(mtn_field), intent(in) :: from
    call c_mtn_field_interpolate(to%ptr, from%ptr)
  end subroutine

  subroutine random_uniform_0(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(seed, id, stream, count, values_c)
  end subroutine

  subroutine random_uniform_1(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(int(seed, c_int64_t), id, stream, count, values_c)
  end subroutine

  subroutine random_uniform_2(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(seed, int(id, c_int64_t), stream, count, values_c)
  end subroutine

  subroutine random_uniform_3(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(seed, id, int(stream, c_int64_t), count, values_c)
  end subroutine

  subroutine random_uniform_4(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(seed, id, stream, int(count, c_int64_t), values_c)
  end subroutine

  subroutine random_uniform_5(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(int(seed, c_int64_t), int(id, c_int64_t), stream, count, values_c)
  end subroutine

  subroutine random_uniform_6(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(int(seed, c_int64_t), id, int(stream, c_int64_t), count, values_c)
  end subroutine

  subroutine random_uniform_7(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(int(seed, c_int64_t), id, stream, int(count, c_int64_t), values_c)
  end subroutine

  subroutine random_uniform_8(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(seed, int(id, c_int64_t), int(stream, c_int64_t), count, values_c)
  end subroutine

  subroutine random_uniform_9(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(seed, int(id, c_int64_t), stream, int(count, c_int64_t), values_c)
  end subroutine

  subroutine random_uniform_10(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(seed, id, int(stream, c_int64_t), int(count, c_int64_t), values_c)
  end subroutine

  subroutine random_uniform_11(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(int(seed, c_int64_t), int(id, c_int64_t), int(stream, c_int64_t), &
        count, values_c)
  end subroutine

  subroutine random_uniform_12(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(int(seed, c_int64_t), int(id, c_int64_t), stream, int(count, &
        c_int64_t), values_c)
  end subroutine

  subroutine random_uniform_13(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(int(seed, c_int64_t), id, int(stream, c_int64_t), int(count, &
        c_int64_t), values_c)
  end subroutine

  subroutine random_uniform_14(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(seed, int(id, c_int64_t), int(stream, c_int64_t), int(count, &
        c_int64_t), values_c)
  end subroutine

  subroutine random_uniform_15(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_uniform(int(seed, c_int64_t), int(id, c_int64_t), int(stream, c_int64_t), &
        int(count, c_int64_t), values_c)
  end subroutine

  subroutine random_normal_0(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(seed, id, stream, count, values_c)
  end subroutine

  subroutine random_normal_1(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(int(seed, c_int64_t), id, stream, count, values_c)
  end subroutine

  subroutine random_normal_2(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(seed, int(id, c_int64_t), stream, count, values_c)
  end subroutine

  subroutine random_normal_3(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(seed, id, int(stream, c_int64_t), count, values_c)
  end subroutine

  subroutine random_normal_4(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(seed, id, stream, int(count, c_int64_t), values_c)
  end subroutine

  subroutine random_normal_5(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(int(seed, c_int64_t), int(id, c_int64_t), stream, count, values_c)
  end subroutine

  subroutine random_normal_6(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(int(seed, c_int64_t), id, int(stream, c_int64_t), count, values_c)
  end subroutine

  subroutine random_normal_7(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(int(seed, c_int64_t), id, stream, int(count, c_int64_t), values_c)
  end subroutine

  subroutine random_normal_8(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(seed, int(id, c_int64_t), int(stream, c_int64_t), count, values_c)
  end subroutine

  subroutine random_normal_9(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(seed, int(id, c_int64_t), stream, int(count, c_int64_t), values_c)
  end subroutine

  subroutine random_normal_10(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(seed, id, int(stream, c_int64_t), int(count, c_int64_t), values_c)
  end subroutine

  subroutine random_normal_11(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(int(seed, c_int64_t), int(id, c_int64_t), int(stream, c_int64_t), &
        count, values_c)
  end subroutine

  subroutine random_normal_12(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int64_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(int(seed, c_int64_t), int(id, c_int64_t), stream, int(count, &
        c_int64_t), values_c)
  end subroutine

  subroutine random_normal_13(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int64_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(int(seed, c_int64_t), id, int(stream, c_int64_t), int(count, &
        c_int64_t), values_c)
  end subroutine

  subroutine random_normal_14(seed, id, stream, count, values)
    integer(c_int64_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(seed, int(id, c_int64_t), int(stream, c_int64_t), int(count, &
        c_int64_t), values_c)
  end subroutine

  subroutine random_normal_15(seed, id, stream, count, values)
    integer(c_int32_t), intent(in) :: seed
    integer(c_int32_t), intent(in) :: id
    integer(c_int32_t), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_random_normal(int(seed, c_int64_t), int(id, c_int64_t), int(stream, c_int64_t), &
        int(count, c_int64_t), values_c)
  end subroutine

  function raster_result_0(ctx, name, type, width, height) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int), intent(in) :: type
    integer(c_int64_t), intent(in) :: width
    integer(c_int64_t), intent(in) :: height
    type(scratch) :: room
    type(mtn_raster) :: res
    name_c = c_text(room, name)
    res%ptr = c_mtn_raster_result(ctx%ptr, name_c, type, width, height)
    call release(room)
  end function

  function raster_result_1(ctx, name, type, width, height) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int), intent(in) :: type
    integer(c_int32_t), intent(in) :: width
    integer(c_int64_t), intent(in) :: height
    type(scratch) :: room
    type(mtn_raster) :: res
    name_c = c_text(room, name)
    res%ptr = c_mtn_raster_result(ctx%ptr, name_c, type, int(width, c_int64_t), height)
    call release(room)
  end function

  function raster_result_2(ctx, name, type, width, height) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int), intent(in) :: type
    integer(c_int64_t), intent(in) :: width
    integer(c_int32_t), intent(in) :: height
    type(scratch) :: room
    type(mtn_raster) :: res
    name_c = c_text(room, name)
    res%ptr = c_mtn_raster_result(ctx%ptr, name_c, type, width, int(height, c_int64_t))
    call release(room)
  end function

  function raster_result_3(ctx, name, type, width, height) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    integer(c_int), intent(in) :: type
    integer(c_int32_t), intent(in) :: width
    integer(c_int32_t), intent(in) :: height
    type(scratch) :: room
    type(mtn_raster) :: res
    name_c = c_text(room, name)
    res%ptr = c_mtn_raster_result(ctx%ptr, name_c, type, int(width, c_int64_t), int(height, &
        c_int64_t))
    call release(room)
  end function

  function raster_png_0(ctx, path, width, height) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    integer(c_int64_t), intent(in) :: width
    integer(c_int64_t), intent(in) :: height
    type(scratch) :: room
    type(mtn_raster) :: res
    path_c = c_text(room, path)
    res%ptr = c_mtn_raster_png(ctx%ptr, path_c, width, height)
    call release(room)
  end function

  function raster_png_1(ctx, path, width, height) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    integer(c_int32_t), intent(in) :: width
    integer(c_int64_t), intent(in) :: height
    type(scratch) :: room
    type(mtn_raster) :: res
    path_c = c_text(room, path)
    res%ptr = c_mtn_raster_png(ctx%ptr, path_c, int(width, c_int64_t), height)
    call release(room)
  end function

  function raster_png_2(ctx, path, width, height) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    integer(c_int64_t), intent(in) :: width
    integer(c_int32_t), intent(in) :: height
    type(scratch) :: room
    type(mtn_raster) :: res
    path_c = c_text(room, path)
    res%ptr = c_mtn_raster_png(ctx%ptr, path_c, width, int(height, c_int64_t))
    call release(room)
  end function

  function raster_png_3(ctx, path, width, height) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    integer(c_int32_t), intent(in) :: width
    integer(c_int32_t), intent(in) :: height
    type(scratch) :: room
    type(mtn_raster) :: res
    path_c = c_text(room, path)
    res%ptr = c_mtn_raster_png(ctx%ptr, path_c, int(width, c_int64_t), int(height, c_int64_t))
    call release(room)
  end function

  subroutine raster_put_0(raster, first_row, rows, values)
    type(mtn_raster), intent(in) :: raster
    integer(c_int64_t), intent(in) :: first_row
    integer(c_int64_t), intent(in) :: rows
    type(c_ptr), intent(in) :: values
    call c_mtn_raster_put(raster%ptr, first_row, rows, values)
  end subroutine

  subroutine raster_put_1(raster, first_row, rows, values)
    type(mtn_raster), intent(in) :: raster
    integer(c_int32_t), intent(in) :: first_row
    integer(c_int64_t), intent(in) :: rows
    type(c_ptr), intent(in) :: values
    call c_mtn_raster_put(raster%ptr, int(first_row, c_int64_t), rows, values)
  end subroutine

  subroutine raster_put_2(raster, first_row, rows, values)
    type(mtn_raster), intent(in) :: raster
    integer(c_int64_t), intent(in) :: first_row
    integer(c_int32_t), intent(in) :: rows
    type(c_ptr), intent(in) :: values
    call c_mtn_raster_put(raster%ptr, first_row, int(rows, c_int64_t), values)
  end subroutine

  subroutine raster_put_3(raster, first_row, rows, values)
    type(mtn_raster), intent(in) :: raster
    integer(c_int32_t), intent(in) :: first_row
    integer(c_int32_t), intent(in) :: rows
    type(c_ptr), intent(in) :: values
    call c_mtn_raster_put(raster%ptr, int(first_row, c_int64_t), int(rows, c_int64_t), values)
  end subroutine

  subroutine mtn_raster_close(raster)
    type(mtn_raster), intent(in) :: raster
    call c_mtn_raster_close(raster%ptr)
  end subroutine

  subroutine mtn_field_gradient(gradient, field)
    type(mtn_field), intent(in) :: gradient
    type(mtn_field), intent(in) :: field
    call c_mtn_field_gradient(gradient%ptr, field%ptr)
  end subroutine

  function mtn_recovery_create(mesh, desc) result(res)
    type(mtn_mesh), intent(in) :: mesh
    type(c_mtn_recovery_desc), target :: desc_copy
    type(mtn_recovery_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_recovery) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_recovery_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_recovery_create(mesh%ptr, desc_c)
  end function

  subroutine mtn_recovery_destroy(recovery)
    type(mtn_recovery), intent(in) :: recovery
    call c_mtn_recovery_destroy(recovery%ptr)
  end subroutine

  subroutine mtn_recovery_at_nodes(recovery, magnitude, field)
    type(mtn_recovery), intent(in) :: recovery
    procedure(mtn_magnitude) :: magnitude
    type(mtn_field), intent(in) :: field
    call c_mtn_recovery_at_nodes(recovery%ptr, c_funloc(magnitude), field%ptr)
  end subroutine

  subroutine mtn_recovery_in_cell(recovery, cell, values)
    type(mtn_recovery), intent(in) :: recovery
    type(mtn_element), intent(in), target :: cell
    type(c_ptr) :: cell_c
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    cell_c = c_loc(cell)
    values_c = c_loc(values)
    call c_mtn_recovery_in_cell(recovery%ptr, cell_c, values_c)
  end subroutine

  subroutine mtn_recovery_at_probes(recovery, probes, values)
    type(mtn_recovery), intent(in) :: recovery
    type(mtn_probes), intent(in) :: probes
    real(c_double), intent(inout), target :: values(*)
    type(c_ptr) :: values_c
    values_c = c_loc(values)
    call c_mtn_recovery_at_probes(recovery%ptr, probes%ptr, values_c)
  end subroutine

  subroutine mtn_report(ctx, key, value)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: key
    type(c_ptr) :: key_c
    real(c_double), intent(in) :: value
    type(scratch) :: room
    key_c = c_text(room, key)
    call c_mtn_report(ctx%ptr, key_c, value)
    call release(room)
  end subroutine

  subroutine report_int_0(ctx, key, value)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: key
    type(c_ptr) :: key_c
    integer(c_int64_t), intent(in) :: value
    type(scratch) :: room
    key_c = c_text(room, key)
    call c_mtn_report_int(ctx%ptr, key_c, value)
    call release(room)
  end subroutine

  subroutine report_int_1(ctx, key, value)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: key
    type(c_ptr) :: key_c
    integer(c_int32_t), intent(in) :: value
    type(scratch) :: room
    key_c = c_text(room, key)
    call c_mtn_report_int(ctx%ptr, key_c, int(value, c_int64_t))
    call release(room)
  end subroutine

  subroutine mtn_report_text(ctx, key, value)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: key
    type(c_ptr) :: key_c
    character(*), intent(in) :: value
    type(c_ptr) :: value_c
    type(scratch) :: room
    key_c = c_text(room, key)
    value_c = c_text(room, value)
    call c_mtn_report_text(ctx%ptr, key_c, value_c)
    call release(room)
  end subroutine

  subroutine mtn_report_json(ctx, key, json)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: key
    type(c_ptr) :: key_c
    character(*), intent(in) :: json
    type(c_ptr) :: json_c
    type(scratch) :: room
    key_c = c_text(room, key)
    json_c = c_text(room, json)
    call c_mtn_report_json(ctx%ptr, key_c, json_c)
    call release(room)
  end subroutine

  subroutine mtn_report_name_components(ctx, key, member, names)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: key
    type(c_ptr) :: key_c
    character(*), intent(in), optional :: member
    type(c_ptr) :: member_c
    character(*), intent(in) :: names
    type(c_ptr) :: names_c
    type(scratch) :: room
    key_c = c_text(room, key)
    member_c = c_null_ptr
    if (present(member)) member_c = c_text(room, member)
    names_c = c_text(room, names)
    call c_mtn_report_name_components(ctx%ptr, key_c, member_c, names_c)
    call release(room)
  end subroutine

  subroutine mtn_region_begin(ctx, name)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: name
    type(c_ptr) :: name_c
    type(scratch) :: room
    name_c = c_text(room, name)
    call c_mtn_region_begin(ctx%ptr, name_c)
    call release(room)
  end subroutine

  function mtn_region_end(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    real(c_double) :: res
    res = c_mtn_region_end(ctx%ptr)
  end function

  function mtn_roster_range(ctx, first, count, stride) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int), intent(in) :: first
    integer(c_int), intent(in) :: count
    integer(c_int), intent(in) :: stride
    type(mtn_roster) :: res
    res%ptr = c_mtn_roster_range(ctx%ptr, first, count, stride)
  end function

  function mtn_roster_create(ctx, count, ranks) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int), intent(in) :: count
    integer(c_int), intent(in), target :: ranks(*)
    type(c_ptr) :: ranks_c
    type(mtn_roster) :: res
    ranks_c = c_loc(ranks)
    res%ptr = c_mtn_roster_create(ctx%ptr, count, ranks_c)
  end function

  subroutine mtn_roster_destroy(roster)
    type(mtn_roster), intent(in) :: roster
    call c_mtn_roster_destroy(roster%ptr)
  end subroutine

  function mtn_roster_size(roster) result(res)
    type(mtn_roster), intent(in) :: roster
    integer(c_int) :: res
    res = c_mtn_roster_size(roster%ptr)
  end function

  function mtn_roster_member(roster, position) result(res)
    type(mtn_roster), intent(in) :: roster
    integer(c_int), intent(in) :: position
    integer(c_int) :: res
    res = c_mtn_roster_member(roster%ptr, position)
  end function

  function mtn_roster_position(roster, rank) result(res)
    type(mtn_roster), intent(in) :: roster
    integer(c_int), intent(in) :: rank
    integer(c_int) :: res
    res = c_mtn_roster_position(roster%ptr, rank)
  end function

  function mtn_roster_translate(from, position, to) result(res)
    type(mtn_roster), intent(in) :: from
    integer(c_int), intent(in) :: position
    type(mtn_roster), intent(in) :: to
    integer(c_int) :: res
    res = c_mtn_roster_translate(from%ptr, position, to%ptr)
  end function

  function mtn_roster_union(a, b) result(res)
    type(mtn_roster), intent(in) :: a
    type(mtn_roster), intent(in) :: b
    type(mtn_roster) :: res
    res%ptr = c_mtn_roster_union(a%ptr, b%ptr)
  end function

  function mtn_roster_intersection(a, b) result(res)
    type(mtn_roster), intent(in) :: a
    type(mtn_roster), intent(in) :: b
    type(mtn_roster) :: res
    res%ptr = c_mtn_roster_intersection(a%ptr, b%ptr)
  end function

  function mtn_roster_difference(a, b) result(res)
    type(mtn_roster), intent(in) :: a
    type(mtn_roster), intent(in) :: b
    type(mtn_roster) :: res
    res%ptr = c_mtn_roster_difference(a%ptr, b%ptr)
  end function

  function mtn_roster_include(roster, positions) result(res)
    type(mtn_roster), intent(in) :: roster
    type(mtn_roster), intent(in) :: positions
    type(mtn_roster) :: res
    res%ptr = c_mtn_roster_include(roster%ptr, positions%ptr)
  end function

  function mtn_stream_create(ctx, desc) result(res)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_stream_desc), target :: desc_copy
    type(mtn_stream_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_stream) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_stream_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_stream_create(ctx%ptr, desc_c)
  end function

  subroutine stream_send_0(stream, count, record_size, records)
    type(mtn_stream), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    integer(c_size_t), intent(in) :: record_size
    type(c_ptr), intent(in) :: records
    call c_mtn_stream_send(stream%ptr, count, record_size, records)
  end subroutine

  subroutine stream_send_1(stream, count, record_size, records)
    type(mtn_stream), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    integer(c_size_t), intent(in) :: record_size
    type(c_ptr), intent(in) :: records
    call c_mtn_stream_send(stream%ptr, int(count, c_int64_t), record_size, records)
  end subroutine

  subroutine stream_send_2(stream, count, record_size, records)
    type(mtn_stream), intent(in) :: stream
    integer(c_int64_t), intent(in) :: count
    integer(c_int32_t), intent(in) :: record_size
    type(c_ptr), intent(in) :: records
    call c_mtn_stream_send(stream%ptr, count, int(record_size, c_size_t), records)
  end subroutine

  subroutine stream_send_3(stream, count, record_size, records)
    type(mtn_stream), intent(in) :: stream
    integer(c_int32_t), intent(in) :: count
    integer(c_int32_t), intent(in) :: record_size
    type(c_ptr), intent(in) :: records
    call c_mtn_stream_send(stream%ptr, int(count, c_int64_t), int(record_size, c_size_t), records)
  end subroutine

  subroutine mtn_stream_send_field(stream, field)
    type(mtn_stream), intent(in) :: stream
    type(mtn_field), intent(in) :: field
    call c_mtn_stream_send_field(stream%ptr, field%ptr)
  end subroutine

  subroutine mtn_stream_serve(stream)
    type(mtn_stream), intent(in) :: stream
    call c_mtn_stream_serve(stream%ptr)
  end subroutine

  subroutine mtn_stream_end(stream)
    type(mtn_stream), intent(in) :: stream
    call c_mtn_stream_end(stream%ptr)
  end subroutine

  function stream_receive_0(stream, record_size, count) result(res)
    type(mtn_stream), intent(in) :: stream
    integer(c_size_t), intent(in) :: record_size
    integer(c_int64_t), intent(inout), target :: count
    type(c_ptr) :: count_c
    type(c_ptr) :: res
    count_c = c_loc(count)
    res = c_mtn_stream_receive(stream%ptr, record_size, count_c)
  end function

  function stream_receive_1(stream, record_size, count) result(res)
    type(mtn_stream), intent(in) :: stream
    integer(c_int32_t), intent(in) :: record_size
    integer(c_int64_t), intent(inout), target :: count
    type(c_ptr) :: count_c
    type(c_ptr) :: res
    count_c = c_loc(count)
    res = c_mtn_stream_receive(stream%ptr, int(record_size, c_size_t), count_c)
  end function

  function mtn_stream_receive_field(stream, field) result(res)
    type(mtn_stream), intent(in) :: stream
    type(mtn_field), intent(in) :: field
    logical :: res
    res = c_mtn_stream_receive_field(stream%ptr, field%ptr)
  end function

  subroutine mtn_stream_destroy(stream)
    type(mtn_stream), intent(in) :: stream
    call c_mtn_stream_destroy(stream%ptr)
  end subroutine

  function mtn_team_by_color(ctx, color) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int), intent(in) :: color
    type(mtn_context) :: res
    res%ptr = c_mtn_team_by_color(ctx%ptr, color)
  end function

  function mtn_team_by_node(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    type(mtn_context) :: res
    res%ptr = c_mtn_team_by_node(ctx%ptr)
  end function

  function mtn_team_by_row(ctx, columns) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int), intent(in) :: columns
    type(mtn_context) :: res
    res%ptr = c_mtn_team_by_row(ctx%ptr, columns)
  end function

  function mtn_team_by_column(ctx, columns) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int), intent(in) :: columns
    type(mtn_context) :: res
    res%ptr = c_mtn_team_by_column(ctx%ptr, columns)
  end function

  function mtn_team_by_program(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    type(mtn_context) :: res
    res%ptr = c_mtn_team_by_program(ctx%ptr)
  end function

  function mtn_team_from_roster(ctx, roster) result(res)
    type(mtn_context), intent(in) :: ctx
    type(mtn_roster), intent(in) :: roster
    type(mtn_context) :: res
    res%ptr = c_mtn_team_from_roster(ctx%ptr, roster%ptr)
  end function

  function mtn_team_roster(team) result(res)
    type(mtn_context), intent(in) :: team
    type(mtn_roster) :: res
    res%ptr = c_mtn_team_roster(team%ptr)
  end function

  subroutine mtn_team_destroy(team)
    type(mtn_context), intent(in) :: team
    call c_mtn_team_destroy(team%ptr)
  end subroutine

  function mtn_transfer_create(ctx, desc) result(res)
    type(mtn_context), intent(in) :: ctx
    type(c_mtn_transfer_desc), target :: desc_copy
    type(mtn_transfer_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_transfer) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_transfer_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_transfer_create(ctx%ptr, desc_c)
  end function

  subroutine mtn_transfer_destroy(transfer)
    type(mtn_transfer), intent(in) :: transfer
    call c_mtn_transfer_destroy(transfer%ptr)
  end subroutine

  subroutine mtn_transfer_forward(transfer, to, from)
    type(mtn_transfer), intent(in) :: transfer
    type(mtn_field), intent(in), target :: to(*)
    type(c_ptr) :: to_c
    type(mtn_field), intent(in), target :: from(*)
    type(c_ptr) :: from_c
    to_c = c_loc(to)
    from_c = c_loc(from)
    call c_mtn_transfer_forward(transfer%ptr, to_c, from_c)
  end subroutine

  subroutine mtn_transfer_backward(transfer, to, from)
    type(mtn_transfer), intent(in) :: transfer
    type(mtn_field), intent(in), target :: to(*)
    type(c_ptr) :: to_c
    type(mtn_field), intent(in), target :: from(*)
    type(c_ptr) :: from_c
    to_c = c_loc(to)
    from_c = c_loc(from)
    call c_mtn_transfer_backward(transfer%ptr, to_c, from_c)
  end subroutine

  function mtn_accumulator_create(layout, components) result(res)
    type(mtn_layout), intent(in) :: layout
    integer(c_int), intent(in) :: components
    type(mtn_accumulator) :: res
    res%ptr = c_mtn_accumulator_create(layout%ptr, components)
  end function

  subroutine mtn_accumulator_destroy(accumulator)
    type(mtn_accumulator), intent(in) :: accumulator
    call c_mtn_accumulator_destroy(accumulator%ptr)
  end subroutine

  subroutine accumulator_add_0(accumulator, thread, count, ids, terms)
    type(mtn_accumulator), intent(in) :: accumulator
    integer(c_int), intent(in) :: thread
    integer(c_int64_t), intent(in) :: count
    integer(c_int64_t), intent(in), target :: ids(*)
    type(c_ptr) :: ids_c
    real(c_double), intent(in), target :: terms(*)
    type(c_ptr) :: terms_c
    ids_c = c_loc(ids)
    terms_c = c_loc(terms)
    call c_mtn_accumulator_add(accumulator%ptr, thread, count, ids_c, terms_c)
  end subroutine

  subroutine accumulator_add_1(accumulator, thread, count, ids, terms)
    type(mtn_accumulator), intent(in) :: accumulator
    integer(c_int), intent(in) :: thread
    integer(c_int32_t), intent(in) :: count
    integer(c_int64_t), intent(in), target :: ids(*)
    type(c_ptr) :: ids_c
    real(c_double), intent(in), target :: terms(*)
    type(c_ptr) :: terms_c
    ids_c = c_loc(ids)
    terms_c = c_loc(terms)
    call c_mtn_accumulator_add(accumulator%ptr, thread, int(count, c_int64_t), ids_c, terms_c)
  end subroutine

  subroutine mtn_accumulator_flush(accumulator, field)
    type(mtn_accumulator), intent(in) :: accumulator
    type(mtn_field), intent(in) :: field
    call c_mtn_accumulator_flush(accumulator%ptr, field%ptr)
  end subroutine

  function mtn_tree_create(particles, desc) result(res)
    type(mtn_particles), intent(in) :: particles
    type(c_mtn_tree_desc), target :: desc_copy
    type(mtn_tree_desc), intent(in), target, optional :: desc
    type(c_ptr) :: desc_c
    type(mtn_tree) :: res
    desc_c = c_null_ptr
    if (present(desc)) desc_copy = to_mtn_tree_desc(desc)
    if (present(desc)) desc_c = c_loc(desc_copy)
    res%ptr = c_mtn_tree_create(particles%ptr, desc_c)
  end function

  subroutine mtn_tree_destroy(tree)
    type(mtn_tree), intent(in) :: tree
    call c_mtn_tree_destroy(tree%ptr)
  end subroutine

  subroutine mtn_tree_only(tree, mask)
    type(mtn_tree), intent(in) :: tree
    type(mtn_field), intent(in), optional :: mask
    type(c_ptr) :: mask_c
    mask_c = c_null_ptr
    if (present(mask)) mask_c = mask%ptr
    call c_mtn_tree_only(tree%ptr, mask_c)
  end subroutine

  subroutine mtn_tree_evaluate(tree)
    type(mtn_tree), intent(in) :: tree
    call c_mtn_tree_evaluate(tree%ptr)
  end subroutine

  function mtn_tree_interactions(tree) result(res)
    type(mtn_tree), intent(in) :: tree
    integer(c_int64_t) :: res
    res = c_mtn_tree_interactions(tree%ptr)
  end function

  function mtn_yaml_read(ctx, path) result(res)
    type(mtn_context), intent(in) :: ctx
    character(*), intent(in) :: path
    type(c_ptr) :: path_c
    type(c_ptr) :: address
    type(scratch) :: room
    type(mtn_yaml), pointer :: res
    path_c = c_text(room, path)
    address = c_mtn_yaml_read(ctx%ptr, path_c)
    res => null()
    if (c_associated(address)) call c_f_pointer(address, res)
    call release(room)
  end function

  function mtn_yaml_find(map, key) result(res)
    type(mtn_yaml), intent(in), target, optional :: map
    type(c_ptr) :: map_c
    character(*), intent(in) :: key
    type(c_ptr) :: key_c
    type(c_ptr) :: address
    type(scratch) :: room
    type(mtn_yaml), pointer :: res
    map_c = c_null_ptr
    if (present(map)) map_c = c_loc(map)
    key_c = c_text(room, key)
    address = c_mtn_yaml_find(map_c, key_c)
    res => null()
    if (c_associated(address)) call c_f_pointer(address, res)
    call release(room)
  end function

  function mtn_yaml_check_keys(ctx, map, keys) result(res)
    type(mtn_context), intent(in) :: ctx
    type(mtn_yaml), intent(in), target, optional :: map
    type(c_ptr) :: map_c
    character(*), intent(in) :: keys
    type(c_ptr) :: keys_c
    type(scratch) :: room
    logical :: res
    map_c = c_null_ptr
    if (present(map)) map_c = c_loc(map)
    keys_c = c_text(room, keys)
    res = c_mtn_yaml_check_keys(ctx%ptr, map_c, keys_c)
    call release(room)
  end function

  function mtn_yaml_real(ctx, node, fallback) result(res)
    type(mtn_context), intent(in) :: ctx
    type(mtn_yaml), intent(in), target, optional :: node
    type(c_ptr) :: node_c
    real(c_double), intent(in) :: fallback
    real(c_double) :: res
    node_c = c_null_ptr
    if (present(node)) node_c = c_loc(node)
    res = c_mtn_yaml_real(ctx%ptr, node_c, fallback)
  end function

  function mtn_yaml_choice(ctx, node, choices, fallback) result(res)
    type(mtn_context), intent(in) :: ctx
    type(mtn_yaml), intent(in), target, optional :: node
    type(c_ptr) :: node_c
    character(*), intent(in) :: choices
    type(c_ptr) :: choices_c
    integer(c_int), intent(in) :: fallback
    type(scratch) :: room
    integer(c_int) :: res
    node_c = c_null_ptr
    if (present(node)) node_c = c_loc(node)
    choices_c = c_text(room, choices)
    res = c_mtn_yaml_choice(ctx%ptr, node_c, choices_c, fallback)
    call release(room)
  end function

  subroutine mtn_yaml_refuse_text(ctx, node, text)
    type(mtn_context), intent(in) :: ctx
    type(mtn_yaml), intent(in), target, optional :: node
    type(c_ptr) :: node_c
    character(*), intent(in) :: text
    type(c_ptr) :: text_c
    type(scratch) :: room
    node_c = c_null_ptr
    if (present(node)) node_c = c_loc(node)
    text_c = c_text(room, text)
    call c_mtn_yaml_refuse_text(ctx%ptr, node_c, text_c)
    call release(room)
  end subroutine

  function mtn_start_on_fortran(comm, program) result(res)
    integer(c_int), intent(in) :: comm
    integer(c_int), target :: argc
    type(c_ptr), target :: argv
    type(c_mtn_program_desc), target :: program_copy
    type(mtn_program_desc), intent(in), target, optional :: program
    type(c_ptr) :: program_c
    type(scratch) :: room
    type(mtn_context) :: res
    call command_line(room, argc, argv)
    program_c = c_null_ptr
    if (present(program)) program_copy = to_mtn_program_desc(room, program)
    if (present(program)) program_c = c_loc(program_copy)
    res%ptr = c_mtn_start_on_fortran(comm, argc, argv, program_c)
    call release(room)
  end function

  function mtn_comm_fortran(ctx) result(res)
    type(mtn_context), intent(in) :: ctx
    integer(c_int) :: res
    res = c_mtn_comm_fortran(ctx%ptr)
  end function

  function mtn_grid_comm_fortran(grid) result(res)
    type(mtn_grid), intent(in) :: grid
    integer(c_int) :: res
    res = c_mtn_grid_comm_fortran(grid%ptr)
  end function
end module
