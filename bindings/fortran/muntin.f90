! Muntin for Fortran 2008: every public call, and what takes the place of C's macros.
module muntin
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: int8, int32, int64, real32, real64
  use muntin_types
  use muntin_calls
  use muntin_arrays
  use muntin_support, only: mtn_string
  implicit none
  private :: set_entry, set_entries

  interface
    ! Ends the program with a status. STOP takes only a constant, and prints it.
    subroutine mtn_exit(status) bind(C, name="exit")
      import
      integer(c_int), value :: status
    end subroutine
  end interface

  ! Sets the task's entry of a field of doubles from mtn_farm_field.
  interface mtn_task_set
    module procedure set_entry, set_entries
  end interface

contains

  subroutine set_entry(task, field, value)
    type(mtn_task), intent(inout) :: task
    type(mtn_field), intent(in) :: field
    real(real64), intent(in) :: value
    call set_entries(task, field, [value])
  end subroutine

  subroutine set_entries(task, field, values)
    type(mtn_task), intent(inout) :: task
    type(mtn_field), intent(in) :: field
    real(real64), intent(in) :: values(:)
    real(real64), pointer :: entries(:)
    type(c_ptr) :: address
    address = mtn_task_entry(task, field)
    if (.not. c_associated(address)) return
    if (any([mtn_field_type(field), mtn_field_components(field)] /= [MTN_DOUBLE, size(values)])) then
      call mtn_kernel_fail("mtn_task_set needs a field of doubles, and a value for each component")
      return
    end if
    call c_f_pointer(address, entries, shape(values))
    entries = values
  end subroutine

  ! The body of a kernel for mtn_particles_sum_loop, as C's MTN_PAIR_SUMS.
  subroutine mtn_sum_pairs(lanes, pair_terms)
    type(mtn_pair_lanes), intent(in) :: lanes
    procedure(mtn_pair_function) :: pair_terms
    type(mtn_pair_row), pointer :: rows(:)
    real(real64), pointer :: sums(:, :)
    real(real64) :: terms(lanes%sum_count), x(3), squared
    integer(int64) :: row, other
    integer :: lane
    call c_f_pointer(lanes%rows, rows, [lanes%row_count])
    call c_f_pointer(lanes%sums, sums, [size(lanes%slot), lanes%sum_count])
    do row = 1, lanes%row_count
      do lane = 1, size(lanes%slot)
        x = rows(row)%offset(lane, :)
        other = rows(row)%other(lane)
        squared = x(1) * x(1) + x(2) * x(2) + x(3) * x(3)
        if (squared >= lanes%cutoff_squared .or. other == lanes%slot(lane) .and. squared <= 0) cycle
        terms = 0
        call pair_terms(mtn_pair(lanes%slot(lane), other, x, squared, lanes%in, lanes%step), terms)
        sums(lane, :) = sums(lane, :) + terms
      end do
    end do
  end subroutine
end module
