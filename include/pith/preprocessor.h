/* The few preprocessor idioms that Pith's macros are built from. */
#ifndef PITH_PREPROCESSOR_H
#define PITH_PREPROCESSOR_H

/* Pastes two tokens after expanding them. */
#define PITH_PASTE_(a, b) PITH_PASTE_NOW_(a, b)
#define PITH_PASTE_NOW_(a, b) a##b

/* How many arguments there are, from 1 to 36. */
#define PITH_COUNT_(...)                                                                                    \
    PITH_37TH_(__VA_ARGS__, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, \
               16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define PITH_37TH_(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19,   \
                   a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, n, \
                   ...)                                                                                    \
    n

/* Calls the macro whose name is `stem` followed by the number of arguments. */
#define PITH_BY_COUNT_(stem, ...) PITH_PASTE_(stem, PITH_COUNT_(__VA_ARGS__))(__VA_ARGS__)

/* PITH_EACH_(f, skipped, (a...), (b...)) is f(a...) f(b...). The skipped argument lets the list be empty. */
#define PITH_EACH_(f, ...) PITH_PASTE_(PITH_EACH__, PITH_COUNT_(__VA_ARGS__))(f, __VA_ARGS__)
#define PITH_EACH__1(f, skipped)
#define PITH_EACH__2(f, skipped, a) f a
#define PITH_EACH__3(f, skipped, a, ...) f a PITH_EACH__2(f, skipped, __VA_ARGS__)
#define PITH_EACH__4(f, skipped, a, ...) f a PITH_EACH__3(f, skipped, __VA_ARGS__)
#define PITH_EACH__5(f, skipped, a, ...) f a PITH_EACH__4(f, skipped, __VA_ARGS__)
#define PITH_EACH__6(f, skipped, a, ...) f a PITH_EACH__5(f, skipped, __VA_ARGS__)
#define PITH_EACH__7(f, skipped, a, ...) f a PITH_EACH__6(f, skipped, __VA_ARGS__)
#define PITH_EACH__8(f, skipped, a, ...) f a PITH_EACH__7(f, skipped, __VA_ARGS__)
#define PITH_EACH__9(f, skipped, a, ...) f a PITH_EACH__8(f, skipped, __VA_ARGS__)
#define PITH_EACH__10(f, skipped, a, ...) f a PITH_EACH__9(f, skipped, __VA_ARGS__)
#define PITH_EACH__11(f, skipped, a, ...) f a PITH_EACH__10(f, skipped, __VA_ARGS__)
#define PITH_EACH__12(f, skipped, a, ...) f a PITH_EACH__11(f, skipped, __VA_ARGS__)
#define PITH_EACH__13(f, skipped, a, ...) f a PITH_EACH__12(f, skipped, __VA_ARGS__)
#define PITH_EACH__14(f, skipped, a, ...) f a PITH_EACH__13(f, skipped, __VA_ARGS__)
#define PITH_EACH__15(f, skipped, a, ...) f a PITH_EACH__14(f, skipped, __VA_ARGS__)
#define PITH_EACH__16(f, skipped, a, ...) f a PITH_EACH__15(f, skipped, __VA_ARGS__)
#define PITH_EACH__17(f, skipped, a, ...) f a PITH_EACH__16(f, skipped, __VA_ARGS__)
#define PITH_EACH__18(f, skipped, a, ...) f a PITH_EACH__17(f, skipped, __VA_ARGS__)
#define PITH_EACH__19(f, skipped, a, ...) f a PITH_EACH__18(f, skipped, __VA_ARGS__)
#define PITH_EACH__20(f, skipped, a, ...) f a PITH_EACH__19(f, skipped, __VA_ARGS__)
#define PITH_EACH__21(f, skipped, a, ...) f a PITH_EACH__20(f, skipped, __VA_ARGS__)
#define PITH_EACH__22(f, skipped, a, ...) f a PITH_EACH__21(f, skipped, __VA_ARGS__)
#define PITH_EACH__23(f, skipped, a, ...) f a PITH_EACH__22(f, skipped, __VA_ARGS__)
#define PITH_EACH__24(f, skipped, a, ...) f a PITH_EACH__23(f, skipped, __VA_ARGS__)
#define PITH_EACH__25(f, skipped, a, ...) f a PITH_EACH__24(f, skipped, __VA_ARGS__)
#define PITH_EACH__26(f, skipped, a, ...) f a PITH_EACH__25(f, skipped, __VA_ARGS__)
#define PITH_EACH__27(f, skipped, a, ...) f a PITH_EACH__26(f, skipped, __VA_ARGS__)
#define PITH_EACH__28(f, skipped, a, ...) f a PITH_EACH__27(f, skipped, __VA_ARGS__)
#define PITH_EACH__29(f, skipped, a, ...) f a PITH_EACH__28(f, skipped, __VA_ARGS__)
#define PITH_EACH__30(f, skipped, a, ...) f a PITH_EACH__29(f, skipped, __VA_ARGS__)
#define PITH_EACH__31(f, skipped, a, ...) f a PITH_EACH__30(f, skipped, __VA_ARGS__)
#define PITH_EACH__32(f, skipped, a, ...) f a PITH_EACH__31(f, skipped, __VA_ARGS__)
#define PITH_EACH__33(f, skipped, a, ...) f a PITH_EACH__32(f, skipped, __VA_ARGS__)

#endif
