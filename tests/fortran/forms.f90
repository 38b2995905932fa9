! A kernel takes its arrays as pairs of floats and as doubles. Options give the fields other forms,
! and choose the calls that declare them.
module kernels
  use muntin
  implicit none
  character(:), allocatable :: way
contains
  subroutine add_up(range)
    type(mtn_range), intent(in) :: range
    real(real64), pointer, contiguous :: total(:)
    real(real32), pointer, contiguous :: pairs(:, :)
    integer(int64) :: slot
    call mtn_in(range, merge(2, 0, way == "rotates"), pairs, components=2)
    call mtn_out(range, 0, total)
    do slot = range%first, range%end - 1
      total(slot) = sum(pairs(:, slot))
    end do
  end subroutine
end module

program forms
  use kernels
  implicit none
  type(mtn_context) :: ctx
  type(mtn_grid) :: grid
  type(mtn_layout) :: layout
  type(mtn_field) :: pairs, total, old
  type(mtn_loop) :: loop
  integer(int64) :: given(2), wanted(2)
  ctx = mtn_start()
  way = mtn_option_text(ctx, "way", "plain", "how the fields are declared")
  given = form("pairs", MTN_FLOAT, 2)
  wanted = form("total", MTN_DOUBLE, 1)
  grid = mtn_grid_create(ctx, mtn_grid_desc(size=[8, 0, 0]))
  layout = mtn_field_layout(mtn_grid_field(grid, "x"))
  pairs = mtn_field_create(layout, "pairs", int(given(1)), int(given(2)))
  total = mtn_field_create(layout, "total", int(wanted(1)), int(wanted(2)))
  old = mtn_field_create(layout, "old", int(wanted(1)), int(wanted(2)))
  call mtn_field_fill(pairs, 1d0)

  loop = mtn_layout_loop(layout, add_up) ! its declaration must not pass to the next
  call mtn_loop_reads_pointwise(loop, old)
  call mtn_loop_destroy(loop)
  loop = mtn_layout_loop(layout, add_up)
  if (way == "cleared") then
    call mtn_fail(ctx, MTN_BAD_INPUT, "so the next call does nothing")
    call mtn_loop_reads(loop, old)
    if (.not. mtn_error_clear(ctx)) error stop
  end if
  if (way == "uses") then
    loop = mtn_loop_uses(loop, 2, [mtn_declaration(MTN_WRITE_ACCESS, 1, [total]), &
                                   mtn_declaration(MTN_POINTWISE_READ_ACCESS, 1, [pairs])])
  else
    if (way == "rotates") call mtn_loop_rotates(loop, total, old)
    call mtn_loop_reads_pointwise(loop, pairs)
    if (way == "updates") call mtn_loop_updates_pointwise(loop, total)
    if (way /= "rotates" .and. way /= "updates") call mtn_loop_writes(loop, total)
  end if
  call mtn_loop_iterate(loop, 1)
  call mtn_report(ctx, "sum", mtn_field_sum(total))
  call mtn_exit(mtn_finish(ctx))
contains
  function form(name, type, components)
    character(*), intent(in) :: name
    integer, intent(in) :: type, components
    integer(int64) :: form(2)
    form(1) = mtn_option_int(ctx, name//"-type", type, "as in mtn_type")
    form(2) = mtn_option_int(ctx, name//"-components", components, "how many")
  end function
end program
