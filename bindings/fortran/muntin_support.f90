! Memory for what is handed to C: strings and lists for one call, and closures for good.
module muntin_support
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: scratch, reserve, release, c_text, command_line, lasting, mtn_string

  ! The upper bound of an array whose length a kernel is not told. A rank has fewer slots.
  integer(c_int64_t), parameter, public :: unknown = huge(0_c_int32_t)
  integer(c_intptr_t), parameter, public :: words(0) = 0

  type :: chunk
    integer(c_intptr_t), allocatable :: memory(:)
    type(chunk), pointer :: next => null()
  end type

  type :: scratch
    type(chunk), pointer :: first => null()
  end type

  type(scratch), save :: closures

  interface
    function strlen(text) bind(C, name="strlen")
      import
      type(c_ptr), value :: text
      integer(c_size_t) :: strlen
    end function
  end interface

contains

  function reserve(room, bytes) result(address)
    type(scratch), intent(inout) :: room
    integer, intent(in) :: bytes
    type(c_ptr) :: address
    type(chunk), pointer :: added
    allocate (added)
    allocate (added%memory(bytes / (storage_size(words) / 8) + 1))
    added%next => room%first
    room%first => added
    address = c_loc(added%memory)
  end function

  subroutine release(room)
    type(scratch), intent(inout) :: room
    type(chunk), pointer :: gone
    do while (associated(room%first))
      gone => room%first
      room%first => gone%next
      deallocate (gone)
    end do
  end subroutine

  ! The text as C has it, without its trailing blanks.
  function c_text(room, text) result(address)
    type(scratch), intent(inout) :: room
    character(*), intent(in) :: text
    type(c_ptr) :: address
    character(kind=c_char), pointer :: letters(:)
    address = reserve(room, len_trim(text) + 1)
    call c_f_pointer(address, letters, [len_trim(text) + 1])
    letters = transfer(trim(text)//c_null_char, letters)
  end function

  ! The text at one of C's pointers; "" for NULL.
  function mtn_string(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    text = ""
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [strlen(address)])
    text = transfer(letters, repeat(" ", size(letters)))
  end function

  subroutine command_line(room, argc, argv)
    type(scratch), intent(inout) :: room
    integer(c_int), intent(out) :: argc
    type(c_ptr), intent(out) :: argv
    type(c_ptr), pointer :: list(:)
    character(:), allocatable :: word
    integer :: at, length
    argc = command_argument_count() + 1
    argv = reserve(room, (argc + 1) * (storage_size(argv) / 8))
    call c_f_pointer(argv, list, [argc + 1])
    list(argc + 1) = c_null_ptr
    do at = 1, argc
      call get_command_argument(at - 1, length=length)
      word = repeat(" ", length)
      if (length > 0) call get_command_argument(at - 1, word)
      list(at) = c_text(room, word//c_null_char) ! a word's own blanks stay
    end do
  end subroutine

  ! A copy that lasts as long as the program. Equal ones are shared, so a call that is made in every
  ! step takes no more memory than one.
  function lasting(closure) result(address)
    integer(c_intptr_t), intent(in) :: closure(:)
    type(c_ptr) :: address
    type(chunk), pointer :: known
    known => closures%first
    do while (associated(known))
      address = c_loc(known%memory)
      if (all(known%memory(:size(closure)) == closure)) return
      known => known%next
    end do
    address = reserve(closures, size(closure) * (storage_size(words) / 8))
    closures%first%memory(:size(closure)) = closure
  end function
end module
