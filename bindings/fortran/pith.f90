! Pith from Fortran. Names and meanings are those of the C headers; docs/fortran.md says what differs. A function
! returns a status, which is 0 on success.
module pith
    use pith_c
    implicit none
    private :: text_at, index_of, range_of, read_factor, c_strlen, c_message, c_device_name, c_range, c_range_2d
    private :: c_range_3d, c_league, c_fill, c_scale, c_axpy, c_scale_add, c_dot, c_multiply, c_wrap, c_refuse
    private :: c_mistyped, dot_real, dot_complex
    private :: wrap_i8, wrap_i16, wrap_i32, wrap_i64, wrap_f32, wrap_f64, wrap_cf32, wrap_cf64

    integer(c_int64_t), parameter, private :: not_an_index = -huge(0_c_int64_t)

    ! The array is the view's memory, so it must be a pointer or have the target attribute.
    interface pith_view_wrap
        module procedure wrap_i8, wrap_i16, wrap_i32, wrap_i64, wrap_f32, wrap_f64, wrap_cf32, wrap_cf64
    end interface

    interface pith_vector_dot
        module procedure dot_real, dot_complex
    end interface

contains

    ! ---- Text ----

    function text_at(address) result(text)
        type(c_ptr), intent(in) :: address
        character(:), allocatable :: text
        character(kind=c_char), pointer :: letters(:)
        text = ''
        if (.not. c_associated(address)) return
        call c_f_pointer(address, letters, [c_strlen(address)])
        text = transfer(letters, repeat(' ', size(letters)))
    end function

    function pith_error_message() result(text)
        character(:), allocatable :: text
        text = text_at(c_message())
    end function

    function pith_device_name(device) result(text)
        type(pith_device), intent(in) :: device
        character(:), allocatable :: text
        text = text_at(c_device_name(device))
    end function

    function pith_solver_reason(ending) result(text)
        type(pith_solver_result), intent(in) :: ending
        character(:), allocatable :: text
        text = text_at(ending%reason)
    end function

    ! Stops the program with the message, unless the status is 0.
    subroutine pith_check(status)
        integer(c_int), intent(in) :: status
        if (status /= pith_ok) error stop pith_error_message()
    end subroutine

    ! ---- Ranges, in a kernel's own indices, from integers of 32 or 64 bits ----

    ! not_an_index, if `given` is anything else.
    integer(c_int64_t) function index_of(given)
        class(*), intent(in) :: given
        index_of = not_an_index
        select type (given)
        type is (integer(c_int32_t))
            index_of = given
        type is (integer(c_int64_t))
            index_of = given
        end select
    end function

    type(pith_policy) function range_of(ends) result(range)
        integer(c_int64_t), intent(in) :: ends(:)
        if (any(ends == not_an_index)) then
            range = c_mistyped()
        else if (size(ends) == 2) then
            range = c_range(ends(1), ends(2))
        else if (size(ends) == 4) then
            range = c_range_2d(ends(1), ends(2), ends(3), ends(4))
        else
            range = c_range_3d(ends(1), ends(2), ends(3), ends(4), ends(5), ends(6))
        end if
    end function

    type(pith_policy) function pith_range(begin0, end0) result(range)
        class(*), intent(in) :: begin0, end0
        range = range_of([index_of(begin0), index_of(end0)])
    end function

    type(pith_policy) function pith_range_2d(begin0, end0, begin1, end1) result(range)
        class(*), intent(in) :: begin0, end0, begin1, end1
        range = range_of([index_of(begin0), index_of(end0), index_of(begin1), index_of(end1)])
    end function

    type(pith_policy) function pith_range_3d(begin0, end0, begin1, end1, begin2, end2) result(range)
        class(*), intent(in) :: begin0, end0, begin1, end1, begin2, end2
        range = range_of([index_of(begin0), index_of(end0), index_of(begin1), index_of(end1), &
            index_of(begin2), index_of(end2)])
    end function

    type(pith_policy) function pith_league(teams, team_size) result(league)
        class(*), intent(in) :: teams
        integer(c_int), intent(in) :: team_size
        league = c_league(index_of(teams), team_size)
        if (index_of(teams) == not_an_index) league = c_mistyped()
    end function

    ! ---- Arithmetic, with factors of any numeric type ----

    integer(c_int) function read_factor(given, factor) result(status)
        class(*), intent(in) :: given
        complex(c_double), intent(out) :: factor
        status = pith_ok
        factor = 0
        select type (given)
        type is (integer(c_int32_t))
            factor = cmplx(given, kind=c_double)
        type is (integer(c_int64_t))
            factor = cmplx(given, kind=c_double)
        type is (real(c_float))
            factor = cmplx(given, kind=c_double)
        type is (real(c_double))
            factor = cmplx(given, kind=c_double)
        type is (complex(c_float))
            factor = cmplx(given, kind=c_double)
        type is (complex(c_double))
            factor = cmplx(given, kind=c_double)
        class default
            status = c_refuse('a factor must be an integer of 32 or 64 bits, or a real or complex number of kind ' // &
                'c_float or c_double' // c_null_char)
        end select
    end function

    integer(c_int) function pith_vector_fill(queue, v, a) result(status)
        type(pith_queue), intent(in) :: queue
        type(pith_view), intent(in) :: v
        class(*), intent(in) :: a
        complex(c_double) :: factor
        status = read_factor(a, factor)
        if (status == pith_ok) status = c_fill(queue, v, factor)
    end function

    integer(c_int) function pith_vector_scale(queue, v, a) result(status)
        type(pith_queue), intent(in) :: queue
        type(pith_view), intent(in) :: v
        class(*), intent(in) :: a
        complex(c_double) :: factor
        status = read_factor(a, factor)
        if (status == pith_ok) status = c_scale(queue, v, factor)
    end function

    integer(c_int) function pith_vector_axpy(queue, v, a, x) result(status)
        type(pith_queue), intent(in) :: queue
        type(pith_view), intent(in) :: v, x
        class(*), intent(in) :: a
        complex(c_double) :: factor
        status = read_factor(a, factor)
        if (status == pith_ok) status = c_axpy(queue, v, factor, x)
    end function

    integer(c_int) function pith_vector_scale_add(queue, v, a, x) result(status)
        type(pith_queue), intent(in) :: queue
        type(pith_view), intent(in) :: v, x
        class(*), intent(in) :: a
        complex(c_double) :: factor
        status = read_factor(a, factor)
        if (status == pith_ok) status = c_scale_add(queue, v, factor, x)
    end function

    integer(c_int) function pith_matrix_multiply(queue, alpha, matrix, x, beta, y) result(status)
        type(pith_queue), intent(in) :: queue
        class(*), intent(in) :: alpha, beta
        type(pith_matrix), intent(in) :: matrix
        type(pith_view), intent(in) :: x, y
        complex(c_double) :: factors(2)
        status = read_factor(alpha, factors(1))
        if (status == pith_ok) status = read_factor(beta, factors(2))
        if (status == pith_ok) status = c_multiply(queue, factors(1), matrix, x, factors(2), y)
    end function

    integer(c_int) function dot_complex(queue, result, x, y) result(status)
        type(pith_queue), intent(in) :: queue
        complex(c_double), intent(out) :: result
        type(pith_view), intent(in) :: x, y
        status = c_dot(queue, result, x, y)
    end function

    integer(c_int) function dot_real(queue, result, x, y) result(status)
        type(pith_queue), intent(in) :: queue
        real(c_double), intent(out) :: result
        type(pith_view), intent(in) :: x, y
        complex(c_double) :: both
        both = 0
        status = c_dot(queue, both, x, y)
        result = both%re
        if (abs(both%im) > 0) &
            status = c_refuse('pith_vector_dot: this sum needs a complex result' // c_null_char)
    end function

    ! ---- Wrapping. A pointer is never given a copy in place of the array ----

    integer(c_int) function wrap_i8(label, array, view) result(status)
        character(*), intent(in) :: label
        integer(c_int8_t), pointer, intent(in) :: array(..)
        type(pith_view), intent(out) :: view
        status = c_wrap(label, array, view)
    end function

    integer(c_int) function wrap_i16(label, array, view) result(status)
        character(*), intent(in) :: label
        integer(c_int16_t), pointer, intent(in) :: array(..)
        type(pith_view), intent(out) :: view
        status = c_wrap(label, array, view)
    end function

    integer(c_int) function wrap_i32(label, array, view) result(status)
        character(*), intent(in) :: label
        integer(c_int32_t), pointer, intent(in) :: array(..)
        type(pith_view), intent(out) :: view
        status = c_wrap(label, array, view)
    end function

    integer(c_int) function wrap_i64(label, array, view) result(status)
        character(*), intent(in) :: label
        integer(c_int64_t), pointer, intent(in) :: array(..)
        type(pith_view), intent(out) :: view
        status = c_wrap(label, array, view)
    end function

    integer(c_int) function wrap_f32(label, array, view) result(status)
        character(*), intent(in) :: label
        real(c_float), pointer, intent(in) :: array(..)
        type(pith_view), intent(out) :: view
        status = c_wrap(label, array, view)
    end function

    integer(c_int) function wrap_f64(label, array, view) result(status)
        character(*), intent(in) :: label
        real(c_double), pointer, intent(in) :: array(..)
        type(pith_view), intent(out) :: view
        status = c_wrap(label, array, view)
    end function

    integer(c_int) function wrap_cf32(label, array, view) result(status)
        character(*), intent(in) :: label
        complex(c_float), pointer, intent(in) :: array(..)
        type(pith_view), intent(out) :: view
        status = c_wrap(label, array, view)
    end function

    integer(c_int) function wrap_cf64(label, array, view) result(status)
        character(*), intent(in) :: label
        complex(c_double), pointer, intent(in) :: array(..)
        type(pith_view), intent(out) :: view
        status = c_wrap(label, array, view)
    end function
end module
