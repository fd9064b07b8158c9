/* gcc 11 and 12 fuse products that are added and subtracted in turn, as in complex arithmetic, even under
 * -ffp-contract=off, and no flag stops them. A strict unit begins with this, which does. */
#ifndef PITH_DETAIL_STRICT_H
#define PITH_DETAIL_STRICT_H

#if !defined(__clang__) && __GNUC__ < 13

#if __GNUC__ == 12
#define PITH_ROUNDED_ __builtin_assoc_barrier
#endif

#if defined(__ARM_FEATURE_COMPLEX) || defined(__ARM_FEATURE_SVE)
#pragma GCC target("arch=armv8.2-a") /* the last without FCMLA */

#elif defined(__x86_64__)
/* The instructions are vfmaddsub and vfmsubadd, which nothing else in a unit gives rise to. These assembler
 * macros take their names, and multiply and add apart. They keep two vectors below the stack pointer, for
 * which the build step passes -mno-red-zone. */
__asm__(
    /* Sign bits for the even or the odd lanes. */
    ".pushsection .rodata; .balign 64\n"
    ".Lpith_addsub_pd: .rept 4; .quad 1 << 63, 0; .endr\n"
    ".Lpith_subadd_pd: .rept 4; .quad 0, 1 << 63; .endr\n"
    ".Lpith_addsub_ps: .rept 8; .long 1 << 31, 0; .endr\n"
    ".Lpith_subadd_ps: .rept 8; .long 0, 1 << 31; .endr\n"
    ".popsection\n"

    /* to = a * b and c with those signs, under the mask. Any operand may be `to` itself. */
    ".macro pith_apart signs, t, a, b, c, to, mask\n"
    "    vmovups \\to, -64(%rsp);  vmul\\t \\a, \\b, \\to;  vmovups \\to, -128(%rsp)\n"
    "    vmovups -64(%rsp), \\to;  vmovups \\c, \\to;  vxorps .Lpith_\\signs\\()_\\t(%rip), \\to, \\to\n"
    "    vadd\\t -128(%rsp), \\to, \\to\n"
    "    .ifnb \\mask\n"
    "        vmovups \\to, -128(%rsp);  vmovups -64(%rsp), \\to;  vmovu\\t -128(%rsp), \\to\\mask\n"
    "    .endif\n"
    ".endm\n"

    /* Parts the last operand from its mask, and puts the three in the order that the digits give. */
    ".macro pith_order signs, order, t, x, y, masked\n"
    "    .set .Lpith_found, 0\n"
    "    .irp w, %xmm, %ymm, %zmm\n"
    "    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
    "    .irp k, , {%k1}, {%k2}, {%k3}, {%k4}, {%k5}, {%k6}, {%k7}\n"
    "    .irp zero, , {z}\n"
    "        .ifc \\masked,\\w\\n\\k\\zero\n"
    "            .set .Lpith_found, 1\n"
    "            .if \\order == 132\n"
    "                pith_apart \\signs, \\t, \"\\x\", \\w\\n, \\y, \\w\\n, \\k\\zero\n"
    "            .elseif \\order == 213\n"
    "                pith_apart \\signs, \\t, \\y, \\w\\n, \"\\x\", \\w\\n, \\k\\zero\n"
    "            .else\n"
    "                pith_apart \\signs, \\t, \"\\x\", \\y, \\w\\n, \\w\\n, \\k\\zero\n"
    "            .endif\n"
    "        .endif\n"
    "    .endr; .endr; .endr; .endr\n"
    "    .if !.Lpith_found; .error \"a fused instruction could not be taken apart\"; .endif\n"
    ".endm\n"

    /* The commas of an address split it into several arguments. */
    ".irp signs, addsub, subadd; .irp order, 132, 213, 231; .irp t, ps, pd\n"
    ".macro vfm\\signs\\order\\t p1, p2, p3, p4, p5\n"
    "    .ifb \\p4;    pith_order \\signs, \\order, \\t, \"\\p1\", \\p2, \\p3\n"
    "    .else; .ifb \\p5; pith_order \\signs, \\order, \\t, \"\\p1,\\p2\", \\p3, \\p4\n"
    "    .else;       pith_order \\signs, \\order, \\t, \"\\p1,\\p2,\\p3\", \\p4, \\p5\n"
    "    .endif; .endif\n"
    ".endm\n"
    ".endr; .endr; .endr\n");
#endif

#endif
#endif
