! Notes the fields that each loop declares, since C hands a kernel only their addresses.
module muntin_declared
  use, intrinsic :: iso_c_binding
  use muntin_types
  use muntin_c, only: c_mtn_field_name, c_mtn_field_type, c_mtn_field_components
  use muntin_support, only: mtn_string
  implicit none
  private
  public :: form, notes, running, blank_notes, attach, detach, note, note_all, enter

  integer, parameter, public :: in_list = 1, out_list = 2, terms_list = 3

  ! What an array holds at each item.
  type :: form
    character(64) :: name
    integer :: type, components
  end type

  type :: forms
    type(form), allocatable :: at(:)
  end type

  ! Those without a loop are used again, so that closures which point to them are too.
  type :: notes
    type(c_ptr) :: loop = c_null_ptr
    type(forms) :: lists(in_list:out_list)
    type(notes), pointer :: next => null()
  end type

  type(notes), pointer, save :: first => null()

  ! Those of the loop whose kernel this thread is in, if any.
  type(notes), pointer, save :: current => null()
  !$omp threadprivate (current)

contains

  function notes_of(loop) result(found)
    type(c_ptr), intent(in) :: loop
    type(notes), pointer :: found
    found => first
    do while (associated(found))
      if (transfer(found%loop, 0_c_intptr_t) == transfer(loop, 0_c_intptr_t)) return
      found => found%next
    end do
  end function

  function blank_notes() result(address)
    type(c_ptr) :: address
    type(notes), pointer :: blank
    blank => notes_of(c_null_ptr)
    if (.not. associated(blank)) then
      allocate (blank)
      blank%next => first
      first => blank
    end if
    blank%lists = forms([form ::])
    address = c_loc(blank)
  end function

  subroutine attach(address, loop)
    type(c_ptr), intent(in) :: address
    type(mtn_loop), intent(in) :: loop
    type(notes), pointer :: own
    call detach(loop) ! one that C has freed may have had this address
    call c_f_pointer(address, own)
    own%loop = loop%ptr
  end subroutine

  subroutine detach(loop)
    type(mtn_loop), intent(in) :: loop
    type(notes), pointer :: own
    own => notes_of(loop%ptr)
    if (associated(own)) own%loop = c_null_ptr
  end subroutine

  ! With MTN_ROTATE_ACCESS, every second field is an older time level, and so no `out`.
  subroutine note(loop, access, fields)
    type(mtn_loop), intent(in) :: loop
    integer, intent(in) :: access
    type(mtn_field), intent(in) :: fields(:)
    type(notes), pointer :: own
    type(form) :: held
    integer :: k
    own => notes_of(loop%ptr)
    if (.not. (associated(own) .and. c_associated(loop%ptr))) return
    do k = 1, size(fields)
      held%name = mtn_string(c_mtn_field_name(fields(k)%ptr))
      held%type = c_mtn_field_type(fields(k)%ptr)
      held%components = c_mtn_field_components(fields(k)%ptr)
      if (access /= MTN_WRITE_ACCESS) own%lists(in_list)%at = [own%lists(in_list)%at, held]
      if (any(access == [MTN_READ_ACCESS, MTN_POINTWISE_READ_ACCESS])) cycle
      if (access == MTN_ROTATE_ACCESS .and. mod(k, 2) == 0) cycle
      own%lists(out_list)%at = [own%lists(out_list)%at, held]
    end do
  end subroutine

  subroutine note_all(loop, declarations)
    type(mtn_loop), intent(in) :: loop
    type(mtn_declaration), intent(in) :: declarations(:)
    integer :: k
    do k = 1, size(declarations)
      associate (each => declarations(k))
        if (allocated(each%fields)) call note(loop, each%access, each%fields(:each%count))
      end associate
    end do
  end subroutine

  ! Comes before a kernel with the address of its loop's notes, and after it with NULL.
  subroutine enter(address)
    type(c_ptr), intent(in) :: address
    current => null()
    if (c_associated(address)) call c_f_pointer(address, current)
  end subroutine

  function running() result(own)
    type(notes), pointer :: own
    own => current
  end function
end module
