! The steady temperature of a heated plate with cold edges. One loop and one solve have moved to Pith, and the
! program checks both against its own Fortran.
program plate
    use pith
    use plate_kernels
    implicit none
    integer, parameter :: nx = 47, ny = 23, n = nx * ny
    real(c_double), parameter :: h = 1d0 / (nx + 1)
    real(c_double), target :: source(nx, ny)
    real(c_double) :: expected(nx, ny), t(0:nx + 1, 0:ny + 1), flat(n), values(5 * n), total
    integer :: offsets(n + 1), columns(5 * n), i, j
    type(pith_device) :: device
    type(pith_queue) :: queue
    type(pith_view) :: in_place, on_device, b, x
    type(pith_matrix) :: a
    type(pith_solver) :: solver
    type(pith_solver_result) :: ending

    call pith_check(pith_device_open('', device))
    queue = pith_device_queue(device)

    ! The loop as it was,
    do j = 1, ny
        do i = 1, nx
            expected(i, j) = h**2 * exp(-50 * ((i * h - 0.3d0)**2 + (j * h - 0.2d0)**2))
        end do
    end do

    ! and as a kernel. On a CPU the mirror is the array itself, and nothing is copied.
    call pith_check(pith_view_wrap('source', source, in_place))
    call pith_check(pith_view_mirror(in_place, device, on_device))
    call pith_check(heat_source(queue, pith_range_2d(0, ny, 0, nx), total, h, on_device))
    call pith_check(pith_deep_copy(in_place, on_device))
    if (.not. all(abs(source / expected - 1) < 1d-13)) error stop 'the kernel differs from the loop'

    ! The solve takes the compressed rows that the program already had.
    call assemble()
    call pith_check(pith_matrix_create(queue, n, offsets, columns, values, a))
    call pith_check(pith_view_create(device, 'b', pith_f64, [n], b))
    call pith_check(pith_view_create(device, 'x', pith_f64, [n], x))
    call pith_check(pith_view_write(b, reshape(source, [n])))
    call pith_check(pith_solver_create(queue, a, pith_solver_options(rtol=1d-10), solver))
    call pith_check(pith_solver_solve(queue, solver, b, x, ending))
    call pith_check(pith_view_read(x, flat))

    t = 0
    t(1:nx, 1:ny) = reshape(flat, [nx, ny])
    expected = 4 * t(1:nx, 1:ny) - t(:nx - 1, 1:ny) - t(2:, 1:ny) - t(1:nx, :ny - 1) - t(1:nx, 2:)
    if (.not. norm2(expected - source) < 1d-9 * norm2(source)) error stop 'the solution is wrong'
    print '(a, ": a heat of ", f6.4, " warms the plate by ", es9.3, " at most, after ", i0, " iterations")', &
        pith_device_name(device), total, maxval(t), ending%iterations

    call pith_solver_destroy(solver)
    call pith_matrix_release(a)
    call pith_view_release(x)
    call pith_view_release(b)
    call pith_view_release(on_device)
    call pith_view_release(in_place)
    call pith_device_close(device)

contains

    subroutine assemble()
        integer :: row, first, last
        logical :: inside(5)
        offsets(1) = 1
        do row = 1, n
            inside = [row > nx, mod(row, nx) /= 1, .true., mod(row, nx) /= 0, row <= n - nx]
            first = offsets(row)
            last = first + count(inside) - 1
            columns(first:last) = pack(row + [-nx, -1, 0, 1, nx], inside)
            values(first:last) = pack([-1d0, -1d0, 4d0, -1d0, -1d0], inside)
            offsets(row + 1) = last + 1
        end do
    end subroutine
end program
