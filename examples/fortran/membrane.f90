! A membrane, held at its rim, bulges under even pressure: -div grad u = 1 on cells of any shape.
module physics
  use muntin
  implicit none
contains
  ! `at` is one quadrature point in several elements, and each array's first axis runs over these.
  subroutine stretch(batch)
    type(mtn_element_batch), intent(in) :: batch
    type(mtn_quadrature), pointer :: at
    real(real64), pointer, contiguous :: value(:), gradient(:, :, :), vector(:, :), matrix(:, :, :)
    integer :: a, b, e
    at => mtn_quadrature_first(batch, MTN_CONSTANT_COEFFICIENTS)
    do while (associated(at))
      value => mtn_quadrature_value(at)
      gradient => mtn_shape_gradients(at)
      vector => mtn_quadrature_vector(at, components=1)
      matrix => mtn_quadrature_matrix(at, components=1)
      do a = 1, at%nodes
        vector(:, a) = vector(:, a) + at%weight * value(a)
        do b = 1, at%nodes
          do e = 1, MTN_ELEMENT_LANES
            matrix(e, b, a) = matrix(e, b, a) &
                              + at%weight(e) * dot_product(gradient(e, 1:3, a), gradient(e, 1:3, b))
          end do
        end do
      end do
      at => mtn_quadrature_next(at)
    end do
  end subroutine
end module

program membrane
  use physics
  implicit none
  type(mtn_context) :: ctx
  type(mtn_mesh) :: mesh
  type(mtn_field) :: height, load, rim
  type(mtn_matrix) :: matrix
  type(mtn_solver) :: solver
  integer(int64) :: halvings

  ctx = mtn_start()
  halvings = mtn_option_int(ctx, "refine", 0, "halve every edge this many times")
  mesh = mtn_mesh_read(ctx, mtn_argument(ctx, "MESH", "a Gmsh file"))
  mesh = mtn_mesh_refine(mesh, halvings)
  call mtn_mesh_partition(mesh)

  height = mtn_field_create(mtn_mesh_nodes(mesh), "height", MTN_DOUBLE, 1)
  load = mtn_field_create(mtn_mesh_nodes(mesh), "load", MTN_DOUBLE, 1)
  rim = mtn_mesh_hold(mesh, "*", height) ! at 0, on the outer boundary
  matrix = mtn_mesh_matrix(mesh, 1)
  call mtn_mesh_assemble(mesh, mtn_mesh_dimension(mesh), stretch, 0, matrix=matrix, vector=load)
  call mtn_matrix_constrain(matrix, rim, height, load)

  solver = mtn_solver_create(matrix) ! multigrid CG
  if (.not. mtn_solver_solve(solver, load, height)) &
    call mtn_fail(ctx, MTN_FAILED, "no solution: "//mtn_solver_outcome(solver))

  call mtn_report(ctx, "volume", mtn_mesh_integral(mesh, field=height, component=0))
  call mtn_field_write_result(1, [height])
  call mtn_exit(mtn_finish(ctx))
end program
