! Finds where an array over Muntin's memory starts, and what bounds it has.
module muntin_windows
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use muntin_types
  use muntin_c, only: c_mtn_box_extents
  use muntin_calls
  use muntin_declared
  implicit none
  private
  public :: window, listed, box_window, slot_window, field_window, in_list, out_list, terms_list

  ! The array starts `skipped` values after the address. Axes past its rank have one value.
  type :: window
    type(c_ptr) :: address
    integer(c_int64_t) :: skipped = 0, lower(4) = 1, upper(4) = 1
  end type

  integer(c_int64_t), target, save :: nothing

  character(*), parameter :: calls(in_list:terms_list) = &
    [character(9) :: "mtn_in", "mtn_out", "mtn_terms"]
  character(*), parameter :: declarers(in_list:terms_list) = &
    [character(16) :: "mtn_loop_reads", "mtn_loop_writes", "mtn_loop_reduces"]
  character(*), parameter :: type_names(MTN_DOUBLE:MTN_BYTE) = [character(14) :: &
    "real(real64)", "real(real32)", "integer(int32)", "integer(int64)", "integer(int8)"]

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
    character(4096) :: path
    call get_command_argument(0, path)
    write (error_unit, "(a)") trim(path(index(path, "/", back=.true.) + 1:))//": "//reason
    flush (error_unit)
    call end_process(MTN_FAILED)
  end subroutine

  function decimal(number)
    integer, intent(in) :: number
    character(:), allocatable :: decimal
    character(11) :: digits
    write (digits, "(i0)") number
    decimal = trim(digits)
  end function

  ! How many arrays one of a kernel's lists has, up to `most`. A loop's lists end in NULL.
  integer function length(list, most)
    type(c_ptr), intent(in) :: list
    integer, intent(in) :: most
    type(c_ptr), pointer :: addresses(:)
    length = 0
    if (.not. c_associated(list)) return
    call c_f_pointer(list, addresses, [most])
    do length = 0, most - 1
      if (.not. c_associated(addresses(length + 1))) return
    end do
  end function

  ! The address of an array in one of a kernel's lists. It must hold what the kernel takes it for.
  function listed(list, which, number, type, components) result(address)
    type(c_ptr), intent(in) :: list
    integer, intent(in) :: which, number, type
    integer, intent(in), optional :: components
    type(c_ptr) :: address
    type(c_ptr), pointer :: addresses(:)
    type(notes), pointer :: loop
    integer :: width
    if (number < 0 .or. length(list, number + 1) <= number) call refuse("is not declared; arrays &
        &count from 0, and each needs a call such as "//trim(declarers(which)))
    call c_f_pointer(list, addresses, [number + 1])
    address = addresses(number + 1)
    width = 1
    if (present(components)) width = components
    loop => running()
    if (which == terms_list) then
      if (width /= 1) call refuse("has one term for each item; leave out `components`")
    else if (associated(loop)) then
      if (number < size(loop%lists(which)%at)) call compare(loop%lists(which)%at)
    end if
  contains
    subroutine compare(noted)
      type(form), intent(in) :: noted(0:)
      associate (field => noted(number))
        if (field%type == type .and. field%components == width) return
        ! The notes are off if C has added a declaration, or passed over one during an error.
        if (length(list, size(noted) + 1) /= size(noted)) return
        if (field%type /= type) call refuse("is "//wrong_type(trim(field%name), field%type, type))
        if (field%components == 1) call refuse('is field "'//trim(field%name)//'", which has one &
            &component; leave out `components`, and the array''s axis for them')
        call refuse('is field "'//trim(field%name)//'", which has '//decimal(field%components)// &
                    " components; give components="//decimal(field%components)// &
                    ", and the array a first axis for them")
      end associate
    end subroutine

    subroutine refuse(reason)
      character(*), intent(in) :: reason
      call give_up("array "//decimal(number)//" of a kernel's "//trim(calls(which))//" "//reason)
    end subroutine
  end function

  function wrong_type(name, held, asked) result(text)
    character(*), intent(in) :: name
    integer, intent(in) :: held, asked
    character(:), allocatable :: text
    text = 'field "'//name//'"; declare the array as '//trim(type_names(held))//", not "// &
           trim(type_names(asked))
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
        call give_up("an array of rank "//decimal(rank)//" has too few dimensions; it needs one &
            &for each axis of the grid, after one for the components if those are given")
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
    if (mtn_field_type(field) /= type) &
      call give_up("mtn_array is given "// &
                   wrong_type(mtn_field_name(field), mtn_field_type(field), type))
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
