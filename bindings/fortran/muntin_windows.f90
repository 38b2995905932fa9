! Finds where an array over Muntin's memory starts, and what bounds it has.
module muntin_windows
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use muntin_types
  use muntin_c, only: c_mtn_box_extents
  use muntin_calls
  implicit none
  private
  public :: window, listed, box_window, slot_window, field_window, give_up

  ! The array starts `skipped` values after the address. Axes past its rank have one value.
  type :: window
    type(c_ptr) :: address
    integer(c_int64_t) :: skipped = 0, lower(4) = 1, upper(4) = 1
  end type

  integer(c_int64_t), target, save :: nothing

  interface
    subroutine end_process(status) bind(C, name="_exit")
      import
      integer(c_int), value :: status
    end subroutine
  end interface

contains

  ! For a slip after which the program's next line would touch memory that is not its own.
  subroutine give_up(reason)
    character(*), intent(in) :: reason
    write (error_unit, "(2a)") "muntin: ", reason
    flush (error_unit)
    call end_process(MTN_FAILED)
  end subroutine

  function listed(list, number) result(address)
    type(c_ptr), intent(in) :: list
    integer, intent(in) :: number
    type(c_ptr) :: address
    type(c_ptr), pointer :: addresses(:)
    address = c_null_ptr
    if (c_associated(list) .and. number >= 0) then
      call c_f_pointer(list, addresses, [number + 1])
      address = addresses(number + 1)
    end if
    if (.not. c_associated(address)) call give_up("a kernel asked for an array that its loop does &
        &not declare; mtn_in, mtn_out and mtn_terms each count from 0")
  end function

  function box_window(box, address, rank, components) result(at)
    type(mtn_box), intent(in), target :: box
    type(c_ptr), intent(in) :: address
    integer, intent(in) :: rank
    integer, intent(in), optional :: components
    type(window) :: at
    integer(c_int64_t), target :: first(3), sizes(3)
    integer :: axes, axis
    at%address = address
    at%skipped = c_mtn_box_extents(c_loc(box), c_loc(first), c_loc(sizes))
    axes = rank
    if (present(components)) then
      axes = rank - 1
      at%upper(1) = components
      at%skipped = at%skipped * components
    end if
    if (axes > 3) call give_up("an array of rank 4 needs the argument `components`")
    do axis = 1, 3
      if (axis <= axes) then
        at%lower(rank - axes + axis) = first(axis)
        at%upper(rank - axes + axis) = first(axis) + sizes(axis) - 1
      else if (sizes(axis) > 1) then
        call give_up("an array has too few dimensions: it needs one for each axis of the grid, &
            &after one for the components if those are given")
      end if
    end do
  end function

  function slot_window(first, last, address, rank, components) result(at)
    integer(c_int64_t), intent(in) :: first, last
    type(c_ptr), intent(in) :: address
    integer, intent(in) :: rank
    integer, intent(in), optional :: components
    type(window) :: at
    if (present(components) .neqv. rank == 2) call give_up("an array by slot has rank 2 if &
        &`components` is given, and else rank 1")
    if (present(components)) at%upper(1) = components
    at%address = address
    at%skipped = first * at%upper(1)
    at%lower(rank) = first
    at%upper(rank) = last
  end function

  ! A field's values, by slot or in the shape of a box's arrays. After an error there are none.
  function field_window(field, type, rank, box) result(at)
    type(mtn_field), intent(in) :: field
    integer, intent(in) :: type, rank
    type(mtn_box), intent(in), optional :: box
    type(window) :: at
    type(c_ptr) :: address
    integer, allocatable :: components
    address = mtn_field_data(field)
    if (.not. c_associated(address)) then
      at = window(c_loc(nothing), upper=0)
      return
    end if
    if (mtn_field_type(field) /= type) call give_up("mtn_array: the array's type is not that of &
        &the field '"//mtn_field_name(field)//"'")
    if (mtn_field_components(field) > 1 .or. rank == merge(4, 2, present(box))) &
      components = mtn_field_components(field)
    if (present(box)) then
      at = box_window(box, address, rank, components)
    else
      at = slot_window(0_c_int64_t, mtn_layout_slots(mtn_field_layout(field)) - 1, address, rank, &
                       components)
    end if
  end function
end module
