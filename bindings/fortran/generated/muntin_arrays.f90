! Arrays with their own bounds, over Muntin's memory.
! Written by scripts/bindings from the public headers; do not edit.
module muntin_arrays
  use, intrinsic :: iso_c_binding
  use muntin_types
  use muntin_calls
  use muntin_support
  use muntin_windows
  implicit none
  private
  public :: mtn_in
  interface mtn_in
    module procedure in_box_double_1, in_box_double_2, in_box_double_3, in_box_double_4, &
        in_box_float_1, in_box_float_2, in_box_float_3, in_box_float_4, in_box_int32_t_1, &
        in_box_int32_t_2, in_box_int32_t_3, in_box_int32_t_4, in_box_int64_t_1, in_box_int64_t_2, &
        in_box_int64_t_3, in_box_int64_t_4, in_box_int8_t_1, in_box_int8_t_2, in_box_int8_t_3, &
        in_box_int8_t_4, in_range_double_1, in_range_double_2, in_range_float_1, in_range_float_2, &
        in_range_int32_t_1, in_range_int32_t_2, in_range_int64_t_1, in_range_int64_t_2, &
        in_range_int8_t_1, in_range_int8_t_2, in_element_batch_double_1, &
        in_element_batch_double_2, in_element_batch_float_1, in_element_batch_float_2, &
        in_element_batch_int32_t_1, in_element_batch_int32_t_2, in_element_batch_int64_t_1, &
        in_element_batch_int64_t_2, in_element_batch_int8_t_1, in_element_batch_int8_t_2, &
        in_cells_double_1, in_cells_double_2, in_cells_float_1, in_cells_float_2, &
        in_cells_int32_t_1, in_cells_int32_t_2, in_cells_int64_t_1, in_cells_int64_t_2, &
        in_cells_int8_t_1, in_cells_int8_t_2, in_modes_double_1, in_modes_double_2, &
        in_modes_float_1, in_modes_float_2, in_modes_int32_t_1, in_modes_int32_t_2, &
        in_modes_int64_t_1, in_modes_int64_t_2, in_modes_int8_t_1, in_modes_int8_t_2, &
        in_pairs_double_1, in_pairs_double_2, in_pairs_float_1, in_pairs_float_2, &
        in_pairs_int32_t_1, in_pairs_int32_t_2, in_pairs_int64_t_1, in_pairs_int64_t_2, &
        in_pairs_int8_t_1, in_pairs_int8_t_2, in_pair_double_1, in_pair_double_2, in_pair_float_1, &
        in_pair_float_2, in_pair_int32_t_1, in_pair_int32_t_2, in_pair_int64_t_1, &
        in_pair_int64_t_2, in_pair_int8_t_1, in_pair_int8_t_2, in_pair_lanes_double_1, &
        in_pair_lanes_double_2, in_pair_lanes_float_1, in_pair_lanes_float_2, &
        in_pair_lanes_int32_t_1, in_pair_lanes_int32_t_2, in_pair_lanes_int64_t_1, &
        in_pair_lanes_int64_t_2, in_pair_lanes_int8_t_1, in_pair_lanes_int8_t_2
  end interface
  public :: mtn_out
  interface mtn_out
    module procedure out_box_double_1, out_box_double_2, out_box_double_3, out_box_double_4, &
        out_box_float_1, out_box_float_2, out_box_float_3, out_box_float_4, out_box_int32_t_1, &
        out_box_int32_t_2, out_box_int32_t_3, out_box_int32_t_4, out_box_int64_t_1, &
        out_box_int64_t_2, out_box_int64_t_3, out_box_int64_t_4, out_box_int8_t_1, &
        out_box_int8_t_2, out_box_int8_t_3, out_box_int8_t_4, out_range_double_1, &
        out_range_double_2, out_range_float_1, out_range_float_2, out_range_int32_t_1, &
        out_range_int32_t_2, out_range_int64_t_1, out_range_int64_t_2, out_range_int8_t_1, &
        out_range_int8_t_2, out_element_batch_double_1, out_element_batch_double_2, &
        out_element_batch_float_1, out_element_batch_float_2, out_element_batch_int32_t_1, &
        out_element_batch_int32_t_2, out_element_batch_int64_t_1, out_element_batch_int64_t_2, &
        out_element_batch_int8_t_1, out_element_batch_int8_t_2, out_cells_double_1, &
        out_cells_double_2, out_cells_float_1, out_cells_float_2, out_cells_int32_t_1, &
        out_cells_int32_t_2, out_cells_int64_t_1, out_cells_int64_t_2, out_cells_int8_t_1, &
        out_cells_int8_t_2, out_modes_double_1, out_modes_double_2, out_modes_float_1, &
        out_modes_float_2, out_modes_int32_t_1, out_modes_int32_t_2, out_modes_int64_t_1, &
        out_modes_int64_t_2, out_modes_int8_t_1, out_modes_int8_t_2, out_pairs_double_1, &
        out_pairs_double_2, out_pairs_float_1, out_pairs_float_2, out_pairs_int32_t_1, &
        out_pairs_int32_t_2, out_pairs_int64_t_1, out_pairs_int64_t_2, out_pairs_int8_t_1, &
        out_pairs_int8_t_2
  end interface
  public :: mtn_terms
  interface mtn_terms
    module procedure terms_box_double_1, terms_box_double_2, terms_box_double_3, &
        terms_range_double_1, terms_element_batch_double_1, terms_cells_double_1, &
        terms_modes_double_1, terms_pairs_double_1
  end interface
  public :: mtn_array
  interface mtn_array
    module procedure field_double_1, field_double_2, box_double_1, box_double_2, box_double_3, &
        box_double_4, field_float_1, field_float_2, box_float_1, box_float_2, box_float_3, &
        box_float_4, field_int32_t_1, field_int32_t_2, box_int32_t_1, box_int32_t_2, &
        box_int32_t_3, box_int32_t_4, field_int64_t_1, field_int64_t_2, box_int64_t_1, &
        box_int64_t_2, box_int64_t_3, box_int64_t_4, field_int8_t_1, field_int8_t_2, box_int8_t_1, &
        box_int8_t_2, box_int8_t_3, box_int8_t_4
  end interface
  public :: mtn_quadrature_value
  public :: mtn_quadrature_vector
  public :: mtn_quadrature_matrix
  public :: mtn_element_batch_elements
  public :: mtn_element_batch_nodes
  public :: mtn_element_batch_coordinates
  public :: mtn_element_batch_matrices
  public :: mtn_element_batch_vectors
  public :: mtn_pairs_start
  public :: mtn_pairs_other
  public :: mtn_pairs_offset
  public :: mtn_pairs_distance_squared
  public :: mtn_cells_start
  public :: mtn_cells_faces
  public :: mtn_cells_volumes
  public :: mtn_cells_centers
  public :: mtn_modes_k
  public :: mtn_modes_weight
  public :: mtn_task_terms
  public :: mtn_rule_samples
  public :: mtn_span_ids
  public :: mtn_dense_tile_values
contains
  subroutine aim_double_1(at, array)
    type(window), intent(in) :: at
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    real(c_double), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1)])
    array(at%lower(1):at%upper(1)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_double_2(at, array)
    type(window), intent(in) :: at
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    real(c_double), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_double_3(at, array)
    type(window), intent(in) :: at
    real(c_double), pointer, contiguous, intent(out) :: array(:, :, :)
    real(c_double), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1) * (at%upper(3) - at%lower(3) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2), at%lower(3):at%upper(3)) => &
        flat(at%skipped + 1:)
  end subroutine

  subroutine aim_double_4(at, array)
    type(window), intent(in) :: at
    real(c_double), pointer, contiguous, intent(out) :: array(:, :, :, :)
    real(c_double), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1) * (at%upper(3) - at%lower(3) + 1) * (at%upper(4) - &
        at%lower(4) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2), at%lower(3):at%upper(3), &
        at%lower(4):at%upper(4)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_float_1(at, array)
    type(window), intent(in) :: at
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    real(c_float), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1)])
    array(at%lower(1):at%upper(1)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_float_2(at, array)
    type(window), intent(in) :: at
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    real(c_float), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_float_3(at, array)
    type(window), intent(in) :: at
    real(c_float), pointer, contiguous, intent(out) :: array(:, :, :)
    real(c_float), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1) * (at%upper(3) - at%lower(3) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2), at%lower(3):at%upper(3)) => &
        flat(at%skipped + 1:)
  end subroutine

  subroutine aim_float_4(at, array)
    type(window), intent(in) :: at
    real(c_float), pointer, contiguous, intent(out) :: array(:, :, :, :)
    real(c_float), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1) * (at%upper(3) - at%lower(3) + 1) * (at%upper(4) - &
        at%lower(4) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2), at%lower(3):at%upper(3), &
        at%lower(4):at%upper(4)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int32_t_1(at, array)
    type(window), intent(in) :: at
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer(c_int32_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1)])
    array(at%lower(1):at%upper(1)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int32_t_2(at, array)
    type(window), intent(in) :: at
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer(c_int32_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int32_t_3(at, array)
    type(window), intent(in) :: at
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :, :)
    integer(c_int32_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1) * (at%upper(3) - at%lower(3) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2), at%lower(3):at%upper(3)) => &
        flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int32_t_4(at, array)
    type(window), intent(in) :: at
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer(c_int32_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1) * (at%upper(3) - at%lower(3) + 1) * (at%upper(4) - &
        at%lower(4) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2), at%lower(3):at%upper(3), &
        at%lower(4):at%upper(4)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int64_t_1(at, array)
    type(window), intent(in) :: at
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer(c_int64_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1)])
    array(at%lower(1):at%upper(1)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int64_t_2(at, array)
    type(window), intent(in) :: at
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer(c_int64_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int64_t_3(at, array)
    type(window), intent(in) :: at
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :, :)
    integer(c_int64_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1) * (at%upper(3) - at%lower(3) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2), at%lower(3):at%upper(3)) => &
        flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int64_t_4(at, array)
    type(window), intent(in) :: at
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer(c_int64_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1) * (at%upper(3) - at%lower(3) + 1) * (at%upper(4) - &
        at%lower(4) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2), at%lower(3):at%upper(3), &
        at%lower(4):at%upper(4)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int8_t_1(at, array)
    type(window), intent(in) :: at
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer(c_int8_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1)])
    array(at%lower(1):at%upper(1)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int8_t_2(at, array)
    type(window), intent(in) :: at
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer(c_int8_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2)) => flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int8_t_3(at, array)
    type(window), intent(in) :: at
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :, :)
    integer(c_int8_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1) * (at%upper(3) - at%lower(3) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2), at%lower(3):at%upper(3)) => &
        flat(at%skipped + 1:)
  end subroutine

  subroutine aim_int8_t_4(at, array)
    type(window), intent(in) :: at
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer(c_int8_t), pointer, contiguous :: flat(:)
    call c_f_pointer(at%address, flat, [at%skipped + (at%upper(1) - at%lower(1) + 1) * &
        (at%upper(2) - at%lower(2) + 1) * (at%upper(3) - at%lower(3) + 1) * (at%upper(4) - &
        at%lower(4) + 1)])
    array(at%lower(1):at%upper(1), at%lower(2):at%upper(2), at%lower(3):at%upper(3), &
        at%lower(4):at%upper(4)) => flat(at%skipped + 1:)
  end subroutine

  subroutine in_box_double_1(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(box_window(of, listed(of%in, in_list, number, MTN_DOUBLE, components), 1, &
        components), array)
  end subroutine

  subroutine in_box_double_2(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(box_window(of, listed(of%in, in_list, number, MTN_DOUBLE, components), 2, &
        components), array)
  end subroutine

  subroutine in_box_double_3(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :, :)
    integer, intent(in), optional :: components
    call aim_double_3(box_window(of, listed(of%in, in_list, number, MTN_DOUBLE, components), 3, &
        components), array)
  end subroutine

  subroutine in_box_double_4(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer, intent(in), optional :: components
    call aim_double_4(box_window(of, listed(of%in, in_list, number, MTN_DOUBLE, components), 4, &
        components), array)
  end subroutine

  subroutine in_box_float_1(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(box_window(of, listed(of%in, in_list, number, MTN_FLOAT, components), 1, &
        components), array)
  end subroutine

  subroutine in_box_float_2(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(box_window(of, listed(of%in, in_list, number, MTN_FLOAT, components), 2, &
        components), array)
  end subroutine

  subroutine in_box_float_3(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :, :)
    integer, intent(in), optional :: components
    call aim_float_3(box_window(of, listed(of%in, in_list, number, MTN_FLOAT, components), 3, &
        components), array)
  end subroutine

  subroutine in_box_float_4(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer, intent(in), optional :: components
    call aim_float_4(box_window(of, listed(of%in, in_list, number, MTN_FLOAT, components), 4, &
        components), array)
  end subroutine

  subroutine in_box_int32_t_1(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(box_window(of, listed(of%in, in_list, number, MTN_INT32, components), 1, &
        components), array)
  end subroutine

  subroutine in_box_int32_t_2(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(box_window(of, listed(of%in, in_list, number, MTN_INT32, components), 2, &
        components), array)
  end subroutine

  subroutine in_box_int32_t_3(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :, :)
    integer, intent(in), optional :: components
    call aim_int32_t_3(box_window(of, listed(of%in, in_list, number, MTN_INT32, components), 3, &
        components), array)
  end subroutine

  subroutine in_box_int32_t_4(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer, intent(in), optional :: components
    call aim_int32_t_4(box_window(of, listed(of%in, in_list, number, MTN_INT32, components), 4, &
        components), array)
  end subroutine

  subroutine in_box_int64_t_1(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(box_window(of, listed(of%in, in_list, number, MTN_INT64, components), 1, &
        components), array)
  end subroutine

  subroutine in_box_int64_t_2(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(box_window(of, listed(of%in, in_list, number, MTN_INT64, components), 2, &
        components), array)
  end subroutine

  subroutine in_box_int64_t_3(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :, :)
    integer, intent(in), optional :: components
    call aim_int64_t_3(box_window(of, listed(of%in, in_list, number, MTN_INT64, components), 3, &
        components), array)
  end subroutine

  subroutine in_box_int64_t_4(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer, intent(in), optional :: components
    call aim_int64_t_4(box_window(of, listed(of%in, in_list, number, MTN_INT64, components), 4, &
        components), array)
  end subroutine

  subroutine in_box_int8_t_1(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(box_window(of, listed(of%in, in_list, number, MTN_BYTE, components), 1, &
        components), array)
  end subroutine

  subroutine in_box_int8_t_2(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(box_window(of, listed(of%in, in_list, number, MTN_BYTE, components), 2, &
        components), array)
  end subroutine

  subroutine in_box_int8_t_3(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :, :)
    integer, intent(in), optional :: components
    call aim_int8_t_3(box_window(of, listed(of%in, in_list, number, MTN_BYTE, components), 3, &
        components), array)
  end subroutine

  subroutine in_box_int8_t_4(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer, intent(in), optional :: components
    call aim_int8_t_4(box_window(of, listed(of%in, in_list, number, MTN_BYTE, components), 4, &
        components), array)
  end subroutine

  subroutine in_range_double_1(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 1, components), array)
  end subroutine

  subroutine in_range_double_2(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 2, components), array)
  end subroutine

  subroutine in_range_float_1(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine in_range_float_2(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine in_range_int32_t_1(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 1, components), array)
  end subroutine

  subroutine in_range_int32_t_2(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 2, components), array)
  end subroutine

  subroutine in_range_int64_t_1(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 1, components), array)
  end subroutine

  subroutine in_range_int64_t_2(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 2, components), array)
  end subroutine

  subroutine in_range_int8_t_1(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine in_range_int8_t_2(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine in_element_batch_double_1(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 1, components), array)
  end subroutine

  subroutine in_element_batch_double_2(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 2, components), array)
  end subroutine

  subroutine in_element_batch_float_1(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine in_element_batch_float_2(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine in_element_batch_int32_t_1(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 1, components), array)
  end subroutine

  subroutine in_element_batch_int32_t_2(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 2, components), array)
  end subroutine

  subroutine in_element_batch_int64_t_1(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 1, components), array)
  end subroutine

  subroutine in_element_batch_int64_t_2(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 2, components), array)
  end subroutine

  subroutine in_element_batch_int8_t_1(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine in_element_batch_int8_t_2(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine in_cells_double_1(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 1, components), array)
  end subroutine

  subroutine in_cells_double_2(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 2, components), array)
  end subroutine

  subroutine in_cells_float_1(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine in_cells_float_2(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine in_cells_int32_t_1(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 1, components), array)
  end subroutine

  subroutine in_cells_int32_t_2(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 2, components), array)
  end subroutine

  subroutine in_cells_int64_t_1(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 1, components), array)
  end subroutine

  subroutine in_cells_int64_t_2(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 2, components), array)
  end subroutine

  subroutine in_cells_int8_t_1(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine in_cells_int8_t_2(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine in_modes_double_1(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 1, components), array)
  end subroutine

  subroutine in_modes_double_2(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 2, components), array)
  end subroutine

  subroutine in_modes_float_1(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine in_modes_float_2(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine in_modes_int32_t_1(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 1, components), array)
  end subroutine

  subroutine in_modes_int32_t_2(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 2, components), array)
  end subroutine

  subroutine in_modes_int64_t_1(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 1, components), array)
  end subroutine

  subroutine in_modes_int64_t_2(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 2, components), array)
  end subroutine

  subroutine in_modes_int8_t_1(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine in_modes_int8_t_2(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine in_pairs_double_1(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 1, components), array)
  end subroutine

  subroutine in_pairs_double_2(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 2, components), array)
  end subroutine

  subroutine in_pairs_float_1(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine in_pairs_float_2(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine in_pairs_int32_t_1(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 1, components), array)
  end subroutine

  subroutine in_pairs_int32_t_2(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 2, components), array)
  end subroutine

  subroutine in_pairs_int64_t_1(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 1, components), array)
  end subroutine

  subroutine in_pairs_int64_t_2(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 2, components), array)
  end subroutine

  subroutine in_pairs_int8_t_1(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine in_pairs_int8_t_2(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine in_pair_double_1(of, number, array, components)
    type(mtn_pair), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 1, components), array)
  end subroutine

  subroutine in_pair_double_2(of, number, array, components)
    type(mtn_pair), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 2, components), array)
  end subroutine

  subroutine in_pair_float_1(of, number, array, components)
    type(mtn_pair), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine in_pair_float_2(of, number, array, components)
    type(mtn_pair), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine in_pair_int32_t_1(of, number, array, components)
    type(mtn_pair), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 1, components), array)
  end subroutine

  subroutine in_pair_int32_t_2(of, number, array, components)
    type(mtn_pair), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 2, components), array)
  end subroutine

  subroutine in_pair_int64_t_1(of, number, array, components)
    type(mtn_pair), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 1, components), array)
  end subroutine

  subroutine in_pair_int64_t_2(of, number, array, components)
    type(mtn_pair), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 2, components), array)
  end subroutine

  subroutine in_pair_int8_t_1(of, number, array, components)
    type(mtn_pair), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine in_pair_int8_t_2(of, number, array, components)
    type(mtn_pair), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine in_pair_lanes_double_1(of, number, array, components)
    type(mtn_pair_lanes), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 1, components), array)
  end subroutine

  subroutine in_pair_lanes_double_2(of, number, array, components)
    type(mtn_pair_lanes), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_DOUBLE, &
        components), 2, components), array)
  end subroutine

  subroutine in_pair_lanes_float_1(of, number, array, components)
    type(mtn_pair_lanes), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine in_pair_lanes_float_2(of, number, array, components)
    type(mtn_pair_lanes), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine in_pair_lanes_int32_t_1(of, number, array, components)
    type(mtn_pair_lanes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 1, components), array)
  end subroutine

  subroutine in_pair_lanes_int32_t_2(of, number, array, components)
    type(mtn_pair_lanes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT32, &
        components), 2, components), array)
  end subroutine

  subroutine in_pair_lanes_int64_t_1(of, number, array, components)
    type(mtn_pair_lanes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 1, components), array)
  end subroutine

  subroutine in_pair_lanes_int64_t_2(of, number, array, components)
    type(mtn_pair_lanes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_INT64, &
        components), 2, components), array)
  end subroutine

  subroutine in_pair_lanes_int8_t_1(of, number, array, components)
    type(mtn_pair_lanes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine in_pair_lanes_int8_t_2(of, number, array, components)
    type(mtn_pair_lanes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(0_c_int64_t, unknown, listed(of%in, in_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine out_box_double_1(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(box_window(of, listed(of%out, out_list, number, MTN_DOUBLE, components), 1, &
        components), array)
  end subroutine

  subroutine out_box_double_2(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(box_window(of, listed(of%out, out_list, number, MTN_DOUBLE, components), 2, &
        components), array)
  end subroutine

  subroutine out_box_double_3(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :, :)
    integer, intent(in), optional :: components
    call aim_double_3(box_window(of, listed(of%out, out_list, number, MTN_DOUBLE, components), 3, &
        components), array)
  end subroutine

  subroutine out_box_double_4(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer, intent(in), optional :: components
    call aim_double_4(box_window(of, listed(of%out, out_list, number, MTN_DOUBLE, components), 4, &
        components), array)
  end subroutine

  subroutine out_box_float_1(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(box_window(of, listed(of%out, out_list, number, MTN_FLOAT, components), 1, &
        components), array)
  end subroutine

  subroutine out_box_float_2(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(box_window(of, listed(of%out, out_list, number, MTN_FLOAT, components), 2, &
        components), array)
  end subroutine

  subroutine out_box_float_3(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :, :)
    integer, intent(in), optional :: components
    call aim_float_3(box_window(of, listed(of%out, out_list, number, MTN_FLOAT, components), 3, &
        components), array)
  end subroutine

  subroutine out_box_float_4(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer, intent(in), optional :: components
    call aim_float_4(box_window(of, listed(of%out, out_list, number, MTN_FLOAT, components), 4, &
        components), array)
  end subroutine

  subroutine out_box_int32_t_1(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(box_window(of, listed(of%out, out_list, number, MTN_INT32, components), 1, &
        components), array)
  end subroutine

  subroutine out_box_int32_t_2(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(box_window(of, listed(of%out, out_list, number, MTN_INT32, components), 2, &
        components), array)
  end subroutine

  subroutine out_box_int32_t_3(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :, :)
    integer, intent(in), optional :: components
    call aim_int32_t_3(box_window(of, listed(of%out, out_list, number, MTN_INT32, components), 3, &
        components), array)
  end subroutine

  subroutine out_box_int32_t_4(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer, intent(in), optional :: components
    call aim_int32_t_4(box_window(of, listed(of%out, out_list, number, MTN_INT32, components), 4, &
        components), array)
  end subroutine

  subroutine out_box_int64_t_1(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(box_window(of, listed(of%out, out_list, number, MTN_INT64, components), 1, &
        components), array)
  end subroutine

  subroutine out_box_int64_t_2(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(box_window(of, listed(of%out, out_list, number, MTN_INT64, components), 2, &
        components), array)
  end subroutine

  subroutine out_box_int64_t_3(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :, :)
    integer, intent(in), optional :: components
    call aim_int64_t_3(box_window(of, listed(of%out, out_list, number, MTN_INT64, components), 3, &
        components), array)
  end subroutine

  subroutine out_box_int64_t_4(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer, intent(in), optional :: components
    call aim_int64_t_4(box_window(of, listed(of%out, out_list, number, MTN_INT64, components), 4, &
        components), array)
  end subroutine

  subroutine out_box_int8_t_1(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(box_window(of, listed(of%out, out_list, number, MTN_BYTE, components), 1, &
        components), array)
  end subroutine

  subroutine out_box_int8_t_2(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(box_window(of, listed(of%out, out_list, number, MTN_BYTE, components), 2, &
        components), array)
  end subroutine

  subroutine out_box_int8_t_3(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :, :)
    integer, intent(in), optional :: components
    call aim_int8_t_3(box_window(of, listed(of%out, out_list, number, MTN_BYTE, components), 3, &
        components), array)
  end subroutine

  subroutine out_box_int8_t_4(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    integer, intent(in), optional :: components
    call aim_int8_t_4(box_window(of, listed(of%out, out_list, number, MTN_BYTE, components), 4, &
        components), array)
  end subroutine

  subroutine out_range_double_1(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_DOUBLE, components), 1, components), array)
  end subroutine

  subroutine out_range_double_2(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_DOUBLE, components), 2, components), array)
  end subroutine

  subroutine out_range_float_1(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine out_range_float_2(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine out_range_int32_t_1(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT32, components), 1, components), array)
  end subroutine

  subroutine out_range_int32_t_2(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT32, components), 2, components), array)
  end subroutine

  subroutine out_range_int64_t_1(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT64, components), 1, components), array)
  end subroutine

  subroutine out_range_int64_t_2(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT64, components), 2, components), array)
  end subroutine

  subroutine out_range_int8_t_1(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine out_range_int8_t_2(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine out_element_batch_double_1(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(0_c_int64_t, unknown, listed(of%out, out_list, number, &
        MTN_DOUBLE, components), 1, components), array)
  end subroutine

  subroutine out_element_batch_double_2(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(0_c_int64_t, unknown, listed(of%out, out_list, number, &
        MTN_DOUBLE, components), 2, components), array)
  end subroutine

  subroutine out_element_batch_float_1(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(0_c_int64_t, unknown, listed(of%out, out_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine out_element_batch_float_2(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(0_c_int64_t, unknown, listed(of%out, out_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine out_element_batch_int32_t_1(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(0_c_int64_t, unknown, listed(of%out, out_list, number, &
        MTN_INT32, components), 1, components), array)
  end subroutine

  subroutine out_element_batch_int32_t_2(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(0_c_int64_t, unknown, listed(of%out, out_list, number, &
        MTN_INT32, components), 2, components), array)
  end subroutine

  subroutine out_element_batch_int64_t_1(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(0_c_int64_t, unknown, listed(of%out, out_list, number, &
        MTN_INT64, components), 1, components), array)
  end subroutine

  subroutine out_element_batch_int64_t_2(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(0_c_int64_t, unknown, listed(of%out, out_list, number, &
        MTN_INT64, components), 2, components), array)
  end subroutine

  subroutine out_element_batch_int8_t_1(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(0_c_int64_t, unknown, listed(of%out, out_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine out_element_batch_int8_t_2(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(0_c_int64_t, unknown, listed(of%out, out_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine out_cells_double_1(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_DOUBLE, components), 1, components), array)
  end subroutine

  subroutine out_cells_double_2(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_DOUBLE, components), 2, components), array)
  end subroutine

  subroutine out_cells_float_1(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine out_cells_float_2(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine out_cells_int32_t_1(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT32, components), 1, components), array)
  end subroutine

  subroutine out_cells_int32_t_2(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT32, components), 2, components), array)
  end subroutine

  subroutine out_cells_int64_t_1(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT64, components), 1, components), array)
  end subroutine

  subroutine out_cells_int64_t_2(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT64, components), 2, components), array)
  end subroutine

  subroutine out_cells_int8_t_1(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine out_cells_int8_t_2(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine out_modes_double_1(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_DOUBLE, components), 1, components), array)
  end subroutine

  subroutine out_modes_double_2(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_DOUBLE, components), 2, components), array)
  end subroutine

  subroutine out_modes_float_1(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine out_modes_float_2(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine out_modes_int32_t_1(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT32, components), 1, components), array)
  end subroutine

  subroutine out_modes_int32_t_2(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT32, components), 2, components), array)
  end subroutine

  subroutine out_modes_int64_t_1(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT64, components), 1, components), array)
  end subroutine

  subroutine out_modes_int64_t_2(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT64, components), 2, components), array)
  end subroutine

  subroutine out_modes_int8_t_1(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine out_modes_int8_t_2(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine out_pairs_double_1(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_DOUBLE, components), 1, components), array)
  end subroutine

  subroutine out_pairs_double_2(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_DOUBLE, components), 2, components), array)
  end subroutine

  subroutine out_pairs_float_1(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_float_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_FLOAT, &
        components), 1, components), array)
  end subroutine

  subroutine out_pairs_float_2(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_float_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_FLOAT, &
        components), 2, components), array)
  end subroutine

  subroutine out_pairs_int32_t_1(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int32_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT32, components), 1, components), array)
  end subroutine

  subroutine out_pairs_int32_t_2(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int32_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT32, components), 2, components), array)
  end subroutine

  subroutine out_pairs_int64_t_1(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int64_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT64, components), 1, components), array)
  end subroutine

  subroutine out_pairs_int64_t_2(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int64_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, &
        MTN_INT64, components), 2, components), array)
  end subroutine

  subroutine out_pairs_int8_t_1(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_int8_t_1(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_BYTE, &
        components), 1, components), array)
  end subroutine

  subroutine out_pairs_int8_t_2(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_int8_t_2(slot_window(of%first, of%end - 1, listed(of%out, out_list, number, MTN_BYTE, &
        components), 2, components), array)
  end subroutine

  subroutine terms_box_double_1(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(box_window(of, listed(of%terms, terms_list, number, MTN_DOUBLE, components), &
        1, components), array)
  end subroutine

  subroutine terms_box_double_2(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in), optional :: components
    call aim_double_2(box_window(of, listed(of%terms, terms_list, number, MTN_DOUBLE, components), &
        2, components), array)
  end subroutine

  subroutine terms_box_double_3(of, number, array, components)
    type(mtn_box), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:, :, :)
    integer, intent(in), optional :: components
    call aim_double_3(box_window(of, listed(of%terms, terms_list, number, MTN_DOUBLE, components), &
        3, components), array)
  end subroutine

  subroutine terms_range_double_1(of, number, array, components)
    type(mtn_range), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(of%first, of%end - 1, listed(of%terms, terms_list, number, &
        MTN_DOUBLE, components), 1, components), array)
  end subroutine

  subroutine terms_element_batch_double_1(of, number, array, components)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(0_c_int64_t, of%count - 1, listed(of%terms, terms_list, number, &
        MTN_DOUBLE, components), 1, components), array)
  end subroutine

  subroutine terms_cells_double_1(of, number, array, components)
    type(mtn_cells), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(of%first, of%end - 1, listed(of%terms, terms_list, number, &
        MTN_DOUBLE, components), 1, components), array)
  end subroutine

  subroutine terms_modes_double_1(of, number, array, components)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(of%first, of%end - 1, listed(of%terms, terms_list, number, &
        MTN_DOUBLE, components), 1, components), array)
  end subroutine

  subroutine terms_pairs_double_1(of, number, array, components)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: number
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    integer, intent(in), optional :: components
    call aim_double_1(slot_window(of%first, of%end - 1, listed(of%terms, terms_list, number, &
        MTN_DOUBLE, components), 1, components), array)
  end subroutine

  subroutine field_double_1(field, array)
    type(mtn_field), intent(in) :: field
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    call aim_double_1(field_window(field, MTN_DOUBLE, 1), array)
  end subroutine

  subroutine field_double_2(field, array)
    type(mtn_field), intent(in) :: field
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    call aim_double_2(field_window(field, MTN_DOUBLE, 2), array)
  end subroutine

  subroutine box_double_1(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    real(c_double), pointer, contiguous, intent(out) :: array(:)
    call aim_double_1(field_window(field, MTN_DOUBLE, 1, box), array)
  end subroutine

  subroutine box_double_2(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    call aim_double_2(field_window(field, MTN_DOUBLE, 2, box), array)
  end subroutine

  subroutine box_double_3(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    real(c_double), pointer, contiguous, intent(out) :: array(:, :, :)
    call aim_double_3(field_window(field, MTN_DOUBLE, 3, box), array)
  end subroutine

  subroutine box_double_4(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    real(c_double), pointer, contiguous, intent(out) :: array(:, :, :, :)
    call aim_double_4(field_window(field, MTN_DOUBLE, 4, box), array)
  end subroutine

  subroutine field_float_1(field, array)
    type(mtn_field), intent(in) :: field
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    call aim_float_1(field_window(field, MTN_FLOAT, 1), array)
  end subroutine

  subroutine field_float_2(field, array)
    type(mtn_field), intent(in) :: field
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    call aim_float_2(field_window(field, MTN_FLOAT, 2), array)
  end subroutine

  subroutine box_float_1(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    real(c_float), pointer, contiguous, intent(out) :: array(:)
    call aim_float_1(field_window(field, MTN_FLOAT, 1, box), array)
  end subroutine

  subroutine box_float_2(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    real(c_float), pointer, contiguous, intent(out) :: array(:, :)
    call aim_float_2(field_window(field, MTN_FLOAT, 2, box), array)
  end subroutine

  subroutine box_float_3(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    real(c_float), pointer, contiguous, intent(out) :: array(:, :, :)
    call aim_float_3(field_window(field, MTN_FLOAT, 3, box), array)
  end subroutine

  subroutine box_float_4(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    real(c_float), pointer, contiguous, intent(out) :: array(:, :, :, :)
    call aim_float_4(field_window(field, MTN_FLOAT, 4, box), array)
  end subroutine

  subroutine field_int32_t_1(field, array)
    type(mtn_field), intent(in) :: field
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    call aim_int32_t_1(field_window(field, MTN_INT32, 1), array)
  end subroutine

  subroutine field_int32_t_2(field, array)
    type(mtn_field), intent(in) :: field
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    call aim_int32_t_2(field_window(field, MTN_INT32, 2), array)
  end subroutine

  subroutine box_int32_t_1(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:)
    call aim_int32_t_1(field_window(field, MTN_INT32, 1, box), array)
  end subroutine

  subroutine box_int32_t_2(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :)
    call aim_int32_t_2(field_window(field, MTN_INT32, 2, box), array)
  end subroutine

  subroutine box_int32_t_3(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :, :)
    call aim_int32_t_3(field_window(field, MTN_INT32, 3, box), array)
  end subroutine

  subroutine box_int32_t_4(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int32_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    call aim_int32_t_4(field_window(field, MTN_INT32, 4, box), array)
  end subroutine

  subroutine field_int64_t_1(field, array)
    type(mtn_field), intent(in) :: field
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    call aim_int64_t_1(field_window(field, MTN_INT64, 1), array)
  end subroutine

  subroutine field_int64_t_2(field, array)
    type(mtn_field), intent(in) :: field
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    call aim_int64_t_2(field_window(field, MTN_INT64, 2), array)
  end subroutine

  subroutine box_int64_t_1(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:)
    call aim_int64_t_1(field_window(field, MTN_INT64, 1, box), array)
  end subroutine

  subroutine box_int64_t_2(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :)
    call aim_int64_t_2(field_window(field, MTN_INT64, 2, box), array)
  end subroutine

  subroutine box_int64_t_3(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :, :)
    call aim_int64_t_3(field_window(field, MTN_INT64, 3, box), array)
  end subroutine

  subroutine box_int64_t_4(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int64_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    call aim_int64_t_4(field_window(field, MTN_INT64, 4, box), array)
  end subroutine

  subroutine field_int8_t_1(field, array)
    type(mtn_field), intent(in) :: field
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    call aim_int8_t_1(field_window(field, MTN_BYTE, 1), array)
  end subroutine

  subroutine field_int8_t_2(field, array)
    type(mtn_field), intent(in) :: field
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    call aim_int8_t_2(field_window(field, MTN_BYTE, 2), array)
  end subroutine

  subroutine box_int8_t_1(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:)
    call aim_int8_t_1(field_window(field, MTN_BYTE, 1, box), array)
  end subroutine

  subroutine box_int8_t_2(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :)
    call aim_int8_t_2(field_window(field, MTN_BYTE, 2, box), array)
  end subroutine

  subroutine box_int8_t_3(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :, :)
    call aim_int8_t_3(field_window(field, MTN_BYTE, 3, box), array)
  end subroutine

  subroutine box_int8_t_4(field, box, array)
    type(mtn_field), intent(in) :: field
    type(mtn_box), intent(in) :: box
    integer(c_int8_t), pointer, contiguous, intent(out) :: array(:, :, :, :)
    call aim_int8_t_4(field_window(field, MTN_BYTE, 4, box), array)
  end subroutine

  function mtn_quadrature_value(of) result(res)
    type(mtn_quadrature), intent(in) :: of
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%value)) return
    call c_f_pointer(of%value, flat, [int(of%nodes - 1 + 1, c_int64_t)])
    res(1:of%nodes) => flat
  end function

  function mtn_quadrature_vector(of, components) result(res)
    type(mtn_quadrature), intent(in) :: of
    integer, intent(in) :: components
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :)
    res => null()
    if (.not. c_associated(of%vector)) return
    call c_f_pointer(of%vector, flat, [int(MTN_ELEMENT_LANES - 1 + 1, c_int64_t) * int(of%nodes * &
        components - 1 + 1, c_int64_t)])
    res(1:MTN_ELEMENT_LANES, 1:of%nodes * components) => flat
  end function

  function mtn_quadrature_matrix(of, components) result(res)
    type(mtn_quadrature), intent(in) :: of
    integer, intent(in) :: components
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :, :)
    res => null()
    if (.not. c_associated(of%matrix)) return
    call c_f_pointer(of%matrix, flat, [int(MTN_ELEMENT_LANES - 1 + 1, c_int64_t) * int(of%nodes * &
        components - 1 + 1, c_int64_t) * int(of%nodes * components - 1 + 1, c_int64_t)])
    res(1:MTN_ELEMENT_LANES, 1:of%nodes * components, 1:of%nodes * components) => flat
  end function

  function mtn_element_batch_elements(of) result(res)
    type(mtn_element_batch), intent(in) :: of
    integer(c_int64_t), pointer, contiguous :: flat(:)
    integer(c_int64_t), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%elements)) return
    call c_f_pointer(of%elements, flat, [int(of%count - 1 - 0 + 1, c_int64_t)])
    res(0:of%count - 1) => flat
  end function

  function mtn_element_batch_nodes(of) result(res)
    type(mtn_element_batch), intent(in) :: of
    integer(c_int64_t), pointer, contiguous :: flat(:)
    integer(c_int64_t), pointer, contiguous :: res(:, :)
    res => null()
    if (.not. c_associated(of%nodes)) return
    call c_f_pointer(of%nodes, flat, [int(mtn_shape_nodes(of%shape) - 1 + 1, c_int64_t) * &
        int(of%count - 1 - 0 + 1, c_int64_t)])
    res(1:mtn_shape_nodes(of%shape), 0:of%count - 1) => flat
  end function

  function mtn_element_batch_coordinates(of) result(res)
    type(mtn_element_batch), intent(in) :: of
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :, :)
    res => null()
    if (.not. c_associated(of%coordinates)) return
    call c_f_pointer(of%coordinates, flat, [int(3 - 1 + 1, c_int64_t) * &
        int(mtn_shape_nodes(of%shape) - 1 + 1, c_int64_t) * int(of%count - 1 - 0 + 1, c_int64_t)])
    res(1:3, 1:mtn_shape_nodes(of%shape), 0:of%count - 1) => flat
  end function

  function mtn_element_batch_matrices(of, components) result(res)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: components
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :, :)
    res => null()
    if (.not. c_associated(of%matrices)) return
    call c_f_pointer(of%matrices, flat, [int(mtn_shape_nodes(of%shape) * components - 1 + 1, &
        c_int64_t) * int(mtn_shape_nodes(of%shape) * components - 1 + 1, c_int64_t) * int(of%count &
        - 1 - 0 + 1, c_int64_t)])
    res(1:mtn_shape_nodes(of%shape) * components, 1:mtn_shape_nodes(of%shape) * components, &
        0:of%count - 1) => flat
  end function

  function mtn_element_batch_vectors(of, components) result(res)
    type(mtn_element_batch), intent(in) :: of
    integer, intent(in) :: components
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :)
    res => null()
    if (.not. c_associated(of%vectors)) return
    call c_f_pointer(of%vectors, flat, [int(mtn_shape_nodes(of%shape) * components - 1 + 1, &
        c_int64_t) * int(of%count - 1 - 0 + 1, c_int64_t)])
    res(1:mtn_shape_nodes(of%shape) * components, 0:of%count - 1) => flat
  end function

  function mtn_pairs_start(of) result(res)
    type(mtn_pairs), intent(in) :: of
    integer(c_int64_t), pointer, contiguous :: flat(:)
    integer(c_int64_t), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%start)) return
    call c_f_pointer(of%start, flat, [int(of%end - of%first + 1, c_int64_t)])
    res(of%first:of%end) => flat
  end function

  function mtn_pairs_other(of) result(res)
    type(mtn_pairs), intent(in) :: of
    integer(c_int32_t), pointer, contiguous :: flat(:)
    integer(c_int32_t), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%other)) return
    call c_f_pointer(of%other, flat, [int(unknown - 0 + 1, c_int64_t)])
    res(0:unknown) => flat
  end function

  function mtn_pairs_offset(of, axis) result(res)
    type(mtn_pairs), intent(in) :: of
    integer, intent(in) :: axis
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%offset(axis))) return
    call c_f_pointer(of%offset(axis), flat, [int(unknown - 0 + 1, c_int64_t)])
    res(0:unknown) => flat
  end function

  function mtn_pairs_distance_squared(of) result(res)
    type(mtn_pairs), intent(in) :: of
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%distance_squared)) return
    call c_f_pointer(of%distance_squared, flat, [int(unknown - 0 + 1, c_int64_t)])
    res(0:unknown) => flat
  end function

  function mtn_cells_start(of) result(res)
    type(mtn_cells), intent(in) :: of
    integer(c_int64_t), pointer, contiguous :: flat(:)
    integer(c_int64_t), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%start)) return
    call c_f_pointer(of%start, flat, [int(of%end - 0 + 1, c_int64_t)])
    res(0:of%end) => flat
  end function

  function mtn_cells_faces(of) result(res)
    type(mtn_cells), intent(in) :: of
    type(mtn_face), pointer, contiguous :: flat(:)
    type(mtn_face), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%faces)) return
    call c_f_pointer(of%faces, flat, [int(unknown - 0 + 1, c_int64_t)])
    res(0:unknown) => flat
  end function

  function mtn_cells_volumes(of) result(res)
    type(mtn_cells), intent(in) :: of
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%volumes)) return
    call c_f_pointer(of%volumes, flat, [int(unknown - 0 + 1, c_int64_t)])
    res(0:unknown) => flat
  end function

  function mtn_cells_centers(of) result(res)
    type(mtn_cells), intent(in) :: of
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :)
    res => null()
    if (.not. c_associated(of%centers)) return
    call c_f_pointer(of%centers, flat, [int(3 - 1 + 1, c_int64_t) * int(unknown - 0 + 1, &
        c_int64_t)])
    res(1:3, 0:unknown) => flat
  end function

  function mtn_modes_k(of, axis) result(res)
    type(mtn_modes), intent(in) :: of
    integer, intent(in) :: axis
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%k(axis))) return
    call c_f_pointer(of%k(axis), flat, [int(of%end - 1 - 0 + 1, c_int64_t)])
    res(0:of%end - 1) => flat
  end function

  function mtn_modes_weight(of) result(res)
    type(mtn_modes), intent(in) :: of
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%weight)) return
    call c_f_pointer(of%weight, flat, [int(of%end - 1 - 0 + 1, c_int64_t)])
    res(0:of%end - 1) => flat
  end function

  function mtn_task_terms(of) result(res)
    type(mtn_task), intent(in) :: of
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%terms)) return
    call c_f_pointer(of%terms, flat, [int(unknown - 0 + 1, c_int64_t)])
    res(0:unknown) => flat
  end function

  function mtn_rule_samples(of) result(res)
    type(mtn_rule), intent(in) :: of
    type(mtn_sample), pointer, contiguous :: flat(:)
    type(mtn_sample), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%samples)) return
    call c_f_pointer(of%samples, flat, [int(of%count - 1 + 1, c_int64_t)])
    res(1:of%count) => flat
  end function

  function mtn_span_ids(of) result(res)
    type(mtn_span), intent(in) :: of
    integer(c_int64_t), pointer, contiguous :: flat(:)
    integer(c_int64_t), pointer, contiguous :: res(:)
    res => null()
    if (.not. c_associated(of%ids)) return
    call c_f_pointer(of%ids, flat, [int(of%count - 1 + 1, c_int64_t)])
    res(1:of%count) => flat
  end function

  function mtn_dense_tile_values(of) result(res)
    type(mtn_dense_tile), intent(in) :: of
    real(c_double), pointer, contiguous :: flat(:)
    real(c_double), pointer, contiguous :: res(:, :)
    res => null()
    if (.not. c_associated(of%values)) return
    call c_f_pointer(of%values, flat, [int(of%stride - 1 - 0 + 1, c_int64_t) * int(of%rows - 1 - 0 &
        + 1, c_int64_t)])
    res(0:of%stride - 1, 0:of%rows - 1) => flat
  end function
end module
