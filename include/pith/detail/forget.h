/* Undefines what a generated unit said of one kernel, so that it can describe the next. */
#undef PITH_K_
#undef PITH_K_PATTERN_
#undef PITH_K_RANK_
#undef PITH_K_LIGHT_
#undef PITH_K_ORDERED_
#undef PITH_K_INDICES_
#undef PITH_K_PARAMETERS_
#undef PITH_K_PACKED_
#undef PITH_K_UNPACK_
#undef PITH_K_ARGUMENTS_
#undef PITH_K_REDUCERS_
