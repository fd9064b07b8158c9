! The part of the module pith that binds to C directly.
module pith_c
    use, intrinsic :: iso_c_binding
    implicit none

    enum, bind(c)
        enumerator :: pith_ok = 0, pith_error_argument, pith_error_memory, pith_error_unavailable
        enumerator :: pith_error_compile, pith_error_kernel, pith_error_device, pith_error_file
        enumerator :: pith_error_convergence
        enumerator :: pith_i8 = 1, pith_u8, pith_i16, pith_u16, pith_i32, pith_u32, pith_i64, pith_u64
        enumerator :: pith_f32, pith_f64, pith_cf32, pith_cf64
        enumerator :: pith_auto = 0
        enumerator :: pith_auto_method = 0, pith_cg, pith_bicgstab, pith_gmres, pith_minres, pith_fgmres
        enumerator :: pith_direct
        enumerator :: pith_auto_preconditioner = 0, pith_no_preconditioner, pith_jacobi, pith_sgs, pith_chebyshev
        enumerator :: pith_ilu, pith_ic, pith_amg, pith_lu
        enumerator :: pith_stop_converged = 1, pith_stop_max_iterations, pith_stop_not_finite
        enumerator :: pith_stop_breakdown, pith_stop_indefinite, pith_stop_stagnated, pith_stop_monitor
    end enum

    real(c_double), parameter :: pith_no_rtol = 1d-300

    ! Each of these passes to C as the pointer that it holds.
    type, bind(c) :: pith_device
        type(c_ptr) :: handle = c_null_ptr
    end type
    type, bind(c) :: pith_queue
        type(c_ptr) :: handle = c_null_ptr
    end type
    type, bind(c) :: pith_view
        type(c_ptr) :: handle = c_null_ptr
    end type
    type, bind(c) :: pith_matrix
        type(c_ptr) :: handle = c_null_ptr
    end type
    type, bind(c) :: pith_solver
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, bind(c) :: pith_policy
        integer(c_int64_t), private :: words(21) = 0
    end type

    type, bind(c) :: pith_solver_options
        integer(c_int) :: method = 0, preconditioner = 0
        real(c_double) :: rtol = 0, atol = 0
        integer(c_int64_t) :: max_iterations = 0
        integer(c_int) :: restart = 0
        type(c_funptr) :: precondition = c_null_funptr, monitor = c_null_funptr
        type(c_ptr) :: context = c_null_ptr
        integer(c_int) :: degree = 0, block_size = 0
        type(pith_view) :: near_null = pith_view()
    end type

    type, bind(c) :: pith_solver_result
        integer(c_int) :: stop = 0
        integer(c_int64_t) :: iterations = 0
        real(c_double) :: residual = 0
        integer(c_int) :: method = 0, preconditioner = 0
        type(c_ptr) :: reason = c_null_ptr ! pith_solver_reason reads it
    end type

    ! ---- Devices. A blank name opens the default ----

    interface
        integer(c_int) function pith_device_open(name, device) bind(c, name="pith_fortran_open")
            import
            character(*, c_char), intent(in) :: name
            type(pith_device), intent(out) :: device
        end function

        subroutine pith_device_close(device) bind(c)
            import
            type(pith_device), value :: device
        end subroutine

        type(pith_device) function pith_host() bind(c)
            import
        end function

        type(pith_queue) function pith_device_queue(device) bind(c)
            import
            type(pith_device), value :: device
        end function

        integer(c_int) function pith_queue_fence(queue) bind(c)
            import
            type(pith_queue), value :: queue
        end function
    end interface

    ! ---- Views, which are column-major ----

    interface
        integer(c_int) function pith_view_create(device, label, type, extents, view) &
                bind(c, name="pith_fortran_create")
            import
            type(pith_device), value :: device
            character(*, c_char), intent(in) :: label
            integer(c_int), value :: type
            type(*), intent(in) :: extents(:)
            type(pith_view), intent(out) :: view
        end function

        subroutine pith_view_release(view) bind(c)
            import
            type(pith_view), value :: view
        end subroutine

        integer(c_int) function pith_view_mirror(view, device, mirror) bind(c)
            import
            type(pith_view), value :: view
            type(pith_device), value :: device
            type(pith_view), intent(out) :: mirror
        end function

        integer(c_int) function pith_deep_copy(to, from) bind(c)
            import
            type(pith_view), value :: to, from
        end function

        integer(c_int) function pith_copy(queue, to, from) bind(c)
            import
            type(pith_queue), value :: queue
            type(pith_view), value :: to, from
        end function

        integer(c_int) function pith_view_write(view, array) bind(c, name="pith_fortran_write")
            import
            type(pith_view), value :: view
            type(*), intent(in) :: array(..)
        end function

        integer(c_int) function pith_view_read(view, array) bind(c, name="pith_fortran_read")
            import
            type(pith_view), value :: view
            type(*), intent(inout) :: array(..)
        end function
    end interface

    ! ---- Vectors. pith.f90 has those with a factor ----

    interface
        integer(c_int) function pith_vector_multiply(queue, v, x, y) bind(c)
            import
            type(pith_queue), value :: queue
            type(pith_view), value :: v, x, y
        end function

        integer(c_int) function pith_vector_norm(queue, result, x) bind(c)
            import
            type(pith_queue), value :: queue
            real(c_double), intent(out) :: result
            type(pith_view), value :: x
        end function
    end interface

    ! ---- Matrices, from compressed rows that count from 1, and solvers ----

    interface
        integer(c_int) function pith_matrix_create(queue, cols, offsets, columns, values, matrix) &
                bind(c, name="pith_fortran_matrix")
            import
            type(pith_queue), value :: queue
            integer(c_int), value :: cols
            type(*), intent(in) :: offsets(:), columns(:)
            type(*), contiguous, intent(in) :: values(:)
            type(pith_matrix), intent(out) :: matrix
        end function

        subroutine pith_matrix_release(matrix) bind(c)
            import
            type(pith_matrix), value :: matrix
        end subroutine

        ! The matrix owns this view, whose elements the caller may change.
        type(pith_view) function pith_matrix_values(matrix) bind(c, name="pith_fortran_values")
            import
            type(pith_matrix), value :: matrix
        end function

        integer(c_int) function pith_solver_create(queue, matrix, options, solver) bind(c)
            import
            type(pith_queue), value :: queue
            type(pith_matrix), value :: matrix
            type(pith_solver_options), intent(in) :: options
            type(pith_solver), intent(out) :: solver
        end function

        integer(c_int) function pith_solver_refresh(queue, solver) bind(c)
            import
            type(pith_queue), value :: queue
            type(pith_solver), value :: solver
        end function

        integer(c_int) function pith_solver_solve(queue, solver, b, x, result) bind(c)
            import
            type(pith_queue), value :: queue
            type(pith_solver), value :: solver
            type(pith_view), value :: b, x
            type(pith_solver_result), optional, intent(out) :: result
        end function

        subroutine pith_solver_destroy(solver) bind(c)
            import
            type(pith_solver), value :: solver
        end subroutine
    end interface

    ! ---- What the procedures of pith.f90 call ----

    interface
        integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
            import
            type(c_ptr), value :: text
        end function

        type(c_ptr) function c_message() bind(c, name="pith_error_message")
            import
        end function

        integer(c_int) function c_refuse(cause) bind(c, name="pith_refuse_for_binding_")
            import
            character(kind=c_char), intent(in) :: cause(*)
        end function

        type(c_ptr) function c_device_name(device) bind(c, name="pith_fortran_device_name")
            import
            type(pith_device), value :: device
        end function

        type(pith_policy) function c_range(b0, e0) bind(c, name="pith_range")
            import
            integer(c_int64_t), value :: b0, e0
        end function

        type(pith_policy) function c_range_2d(b0, e0, b1, e1) bind(c, name="pith_range_2d")
            import
            integer(c_int64_t), value :: b0, e0, b1, e1
        end function

        type(pith_policy) function c_range_3d(b0, e0, b1, e1, b2, e2) bind(c, name="pith_range_3d")
            import
            integer(c_int64_t), value :: b0, e0, b1, e1, b2, e2
        end function

        type(pith_policy) function c_league(teams, team_size) bind(c, name="pith_league")
            import
            integer(c_int64_t), value :: teams
            integer(c_int), value :: team_size
        end function

        type(pith_policy) function c_mistyped() bind(c, name="pith_mistyped_policy_")
            import
        end function

        integer(c_int) function c_wrap(label, array, view) bind(c, name="pith_fortran_wrap")
            import
            character(*, c_char), intent(in) :: label
            type(*), target :: array(..)
            type(pith_view), intent(out) :: view
        end function

        integer(c_int) function c_fill(queue, v, a) bind(c, name="pith_vector_fill")
            import
            type(pith_queue), value :: queue
            type(pith_view), value :: v
            complex(c_double), value :: a
        end function

        integer(c_int) function c_scale(queue, v, a) bind(c, name="pith_vector_scale")
            import
            type(pith_queue), value :: queue
            type(pith_view), value :: v
            complex(c_double), value :: a
        end function

        integer(c_int) function c_axpy(queue, v, a, x) bind(c, name="pith_vector_axpy")
            import
            type(pith_queue), value :: queue
            type(pith_view), value :: v, x
            complex(c_double), value :: a
        end function

        integer(c_int) function c_scale_add(queue, v, a, x) bind(c, name="pith_vector_scale_add")
            import
            type(pith_queue), value :: queue
            type(pith_view), value :: v, x
            complex(c_double), value :: a
        end function

        integer(c_int) function c_dot(queue, result, x, y) bind(c, name="pith_vector_dot")
            import
            type(pith_queue), value :: queue
            complex(c_double), intent(out) :: result
            type(pith_view), value :: x, y
        end function

        integer(c_int) function c_multiply(queue, alpha, matrix, x, beta, y) &
                bind(c, name="pith_matrix_multiply")
            import
            type(pith_queue), value :: queue
            complex(c_double), value :: alpha, beta
            type(pith_matrix), value :: matrix
            type(pith_view), value :: x, y
        end function
    end interface
end module
