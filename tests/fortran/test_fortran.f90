! The module and the generated interfaces, on the host. examples/fortran runs on each device.
program test_fortran
    use pith
    use shapes
    implicit none
    type(pith_queue) :: queue

    queue = pith_device_queue(pith_host())
    call arrays_are_wrapped_in_place()
    call launchers_take_structs()
    call ranges_keep_their_order()
    call matrices_count_from_one()

contains

    subroutine expect(holds, what)
        logical, intent(in) :: holds
        character(*), intent(in) :: what
        if (.not. holds) error stop what
    end subroutine

    subroutine expect_refusal(status, cause)
        integer(c_int), intent(in) :: status
        character(*), intent(in) :: cause
        call expect(status == pith_error_argument, 'not refused: ' // cause)
        call expect(index(pith_error_message(), cause) > 0, pith_error_message())
    end subroutine

    subroutine arrays_are_wrapped_in_place()
        type :: record
            integer(c_int32_t) :: wanted, other
        end type
        integer(c_int32_t), target :: grid(-1:4, 5)
        integer(c_int32_t) :: copy(3, 2)
        type(record), target :: records(3, 2)
        type(pith_view) :: view
        integer, parameter :: numbers(3, 2) = reshape([11, 21, 31, 12, 22, 32], [3, 2])

        grid = 0
        call pith_check(pith_view_wrap('section', grid(0:4:2, 2:5:3), view))
        call pith_check(number(queue, pith_range_2d(0, 2, 0_c_int64_t, 3), view))
        call expect(all(grid(0:4:2, 2:5:3) == numbers) .and. sum(grid) == sum(numbers), 'a section')
        call pith_check(pith_view_read(view, copy))
        call expect(all(copy == numbers), 'a copy')
        call expect_refusal(pith_view_read(view, grid), 'shape')
        call expect_refusal(number(queue, pith_range_2d(0, 3, 0, 2), view), 'grid')
        call pith_view_release(view)

        records = record(0, 7)
        call pith_check(pith_view_wrap('components', records%wanted, view))
        call pith_check(number(queue, pith_range_2d(0, 2, 0, 3), view))
        call expect(all(records%wanted == numbers .and. records%other == 7), 'components')
        call pith_view_release(view)

        call pith_check(pith_view_wrap('column', grid(:, 1), view))
        call pith_check(count_teams(queue, pith_league(6, pith_auto), view, 1_c_int64_t))
        call expect(all(grid(:, 1) == 6), 'a league')
        call expect_refusal(count_teams(queue, pith_league(6.0, 1), view, 1_c_int64_t), 'must be integers')
        call pith_view_release(view)
        call expect_refusal(pith_view_wrap('backwards', grid(4:0:-1, 1), view), 'stride')
    end subroutine

    subroutine launchers_take_structs()
        real(c_double), target :: from(3), to(3)
        real(c_double) :: sums(3), dot
        type(pith_view) :: x, y
        type(box) :: given
        type(pith_loc_f64) :: least

        from = [1, 2, 3]
        call pith_check(pith_view_wrap('from', from, x))
        call pith_check(pith_view_wrap('to', to, y))
        call pith_check(scale_pair(queue, pith_range(0, 3), pair_views(from=x, to=y, scale=2d0)))
        call pith_check(pith_vector_axpy(queue, y, 0.5, x))
        call pith_check(pith_vector_scale(queue, y, 2))
        call pith_check(pith_vector_scale_add(queue, y, (2d0, 0d0), x))
        call expect_refusal(pith_vector_scale(queue, y, 2_c_int16_t), 'a factor must be')
        call expect_refusal(scale_pair(queue, pith_range(0d0, 3d0), pair_views(x, y, 2d0)), 'must be integers')
        call expect_refusal(scale_pair(queue, pith_range(0, 3.0), pair_views(x, y, 2d0)), 'must be integers')
        call expect_refusal(scale_pair(queue, pith_range(3, 0), pair_views(x, y, 2d0)), 'before it begins')
        call pith_check(pith_vector_dot(queue, dot, x, y))
        call expect(all(nint(to) == [11, 22, 33]) .and. nint(dot) == 154, 'vectors')
        call pith_view_release(x)
        call pith_view_release(y)

        given = box(.true., box_ends(1, 10), reshape([1, 2, 3, 4, 5, 6], [3, 2]))
        call pith_check(weigh(queue, pith_range(0, 3), sums, least, given, 1, 2, (0d0, 5d0)))
        call expect(all(nint(sums) == [40, 50, 60]) .and. nint(least%value) == -15 .and. least%index == 2, 'structs')
    end subroutine

    subroutine ranges_keep_their_order()
        integer(c_int64_t) :: first, last
        call pith_check(corners(queue, pith_range_3d(1, 3, 3, 6_c_int64_t, 6, 10), first, last))
        call expect(first == 136 .and. last == 259, 'three dimensions')
    end subroutine

    subroutine matrices_count_from_one()
        complex(c_double), target :: b(2), x(2)
        complex(c_double), parameter :: values(3) = [(2, 0), (0, 1), (4, 0)]
        type(pith_view) :: given, found
        type(pith_matrix) :: a
        type(pith_solver) :: solver
        type(pith_solver_result) :: ending
        real(c_double) :: dot

        call expect_refusal(pith_matrix_create(queue, 2, [0, 2, 3], [1, 2, 2], values, a), 'offsets(1) is 0')
        call expect_refusal(pith_matrix_create(queue, 2, [1, 3, 2], [1, 2, 2], values, a), 'offsets(3) is 2')
        call expect_refusal(pith_matrix_create(queue, 2, [1, 3, 4], [1, 2, 0], values, a), 'columns(3) is 0')
        call expect_refusal(pith_matrix_create(queue, 2, [1, 3, 5], [1, 2, 2], values, a), 'end at 5')
        call pith_check(pith_matrix_create(queue, 2, int([1, 3, 4], c_int64_t), [1, 2, 2, 99], values, a))
        call pith_check(pith_view_wrap('b', b, given))
        call pith_check(pith_view_wrap('x', x, found))
        call pith_check(pith_vector_fill(queue, found, 1))
        call pith_check(pith_matrix_multiply(queue, 1, a, found, 0, given))
        call expect(all(abs(b - [(2, 1), (4, 0)]) < 1d-15), 'a product')
        call expect_refusal(pith_matrix_multiply(queue, 1, a, found, '0', given), 'a factor must be')
        call expect_refusal(pith_vector_dot(queue, dot, found, given), 'needs a complex result')

        call pith_check(pith_solver_create(queue, a, pith_solver_options(pith_gmres, pith_ilu), solver))
        call pith_check(pith_view_write(pith_matrix_values(a), 2 * values))
        call pith_check(pith_solver_refresh(queue, solver))
        call pith_check(pith_solver_solve(queue, solver, given, found, ending))
        call expect(all(abs(x - 0.5d0) < 1d-8), 'a solution')
        call expect(ending%stop == pith_stop_converged .and. ending%method == pith_gmres, 'a result')
        call expect(ending%preconditioner == pith_ilu, 'a preconditioner')
        call expect(len(pith_solver_reason(ending)) > 0, 'a reason')
        call pith_solver_destroy(solver)
        call pith_matrix_release(a)
        call pith_view_release(given)
        call pith_view_release(found)
    end subroutine
end program
