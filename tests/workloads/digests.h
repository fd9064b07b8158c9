/* The bits that every device must give. A change to a workload's arithmetic or inputs changes its rows, and
 * test_workloads prints the new ones. */
#ifndef TESTS_WORKLOADS_DIGESTS_H
#define TESTS_WORKLOADS_DIGESTS_H

#include <stdint.h>

/* `settings` is a variant at size small, or else parameters that reach other kernels. */
typedef struct stored_digest {
    const char *workload, *settings;
    uint64_t digest;
} stored_digest;

static const stored_digest digests[] = {
    {"stream", "triad", 0x454410A9AD48A4BE},
    {"stream", "copy", 0x4D99A91DE2F11039},
    {"stream", "scale", 0xCC2DAEE354A58490},
    {"stream", "add", 0xD30997D23ACC06C0},
    {"stream", "dot", 0x18DF64B1841F0058},
    {"norm2", "", 0xED5CCC08A0D6CFA7},
    {"softmax", "team", 0x4C436B7400ECF181},
    {"softmax", "row", 0x91C8331750A80E36},
    {"wordcount", "", 0x92C08FEBDAF67483},
    {"stencil1d", "", 0xC084A47591EAE0EB},
    {"michalewicz", "", 0x65A074B95D4C7F1E},
    {"projectile", "", 0x33CEF6E2FB78DDD3},
    {"haversine", "", 0x0B49E9ECF9D3ADCD},
    {"damage", "reduce", 0xE45D186B03063828},
    {"damage", "tree", 0xE45D186B03063828},
    {"complex", "f32", 0xB3E149D7D679EDDA},
    {"complex", "f64", 0x65166DD2C86BEB3B},
    {"reverse", "", 0x37305BD283DF9481},
    {"adam", "inside", 0x04746B7A7CB9E495},
    {"adam", "outside", 0x59FB726EC037F98C},
    {"resize", "bilinear_u8", 0xA49911D282A335CA},
    {"resize", "bilinear_u16", 0x517E4509991BA2F9},
    {"resize", "bilinear_u32", 0xDB2E1B63B89F2436},
    {"resize", "nearest_u8", 0x2749DB3C6A869AB2},
    {"resize", "nearest_u16", 0x05D8AC7F4B11C6AC},
    {"resize", "nearest_u32", 0x6C85E267E9A98286},
    {"distort", "", 0x2DE04A338CE5BFA9},
    {"depixel", "", 0x25ACE9A13AEE700C},
    {"ising", "frozen", 0x85E4A4A6401A5E0E},
    {"ising", "philox", 0xD1E0AF0C7391A4C9},
    {"aobench", "", 0x29433DBF71C9E71A},
    {"cbsfil", "", 0x5B13427E5F8EFB2D},
    {"pool", "avg_nchw", 0x621B8387C190616B},
    {"pool", "avg_nhwc", 0x7C52FF561396C835},
    {"pool", "max_nchw", 0xB069331A640301B5},
    {"pool", "max_nhwc", 0xB900F45430966F40},
    {"hypterm", "", 0x1A6C2E333A611860},
    {"memcpy", "", 0x9F4FC3247972A7B8},
    {"rainflow", "", 0x88AC43012C023C2E},
    {"murmurhash3", "", 0x7B600061CB7824E4},
    {"extend2", "", 0x8A3E77B996C3F01A},
    {"ecdh", "fast", 0xCB6184251EE7F487},
    {"ecdh", "slow", 0xCB6184251EE7F487},
    {"page-rank", "", 0x62392319BF8CD005},
    {"channelsum", "nchw", 0xFB0AC31373F4FD2F},
    {"channelsum", "nhwc", 0xD7CB70657C113041},
    {"lrn", "forward", 0x80FD0A54940C8834},
    {"lrn", "backward", 0x027A8A1EFBAA09AF},
    {"adamw", "", 0x1C8E5FA549BC1A56},
    {"geodesic", "", 0x10D3D4F373A122E7},
    {"degrid", "f64", 0x983C5D5D9967AAD5},
    {"degrid", "f32", 0xB8A3E1FA8A0F07B8},
    {"haccmk", "", 0xFB6676F0ADD615FF},
    {"cobahh", "", 0x5CADEC387D74C0EF},
    {"expdist", "f32", 0xB4A0912C0DCD2310},
    {"expdist", "f64", 0xB73C3D1CC6A79AB0},
    {"pso", "best", 0xF78441196BB3AD9E},
    {"pso", "sum", 0x78A1CDD7DF12D4D5},
    {"romberg", "", 0x670884F4D92250FC},
    {"aop", "put", 0x77937EB173D741FC},
    {"aop", "call", 0x4ADFD5614B1AFE27},
    {"euler", "sod", 0x5AA1BB469C8C2384},
    {"euler", "blast", 0x55F6110DAC9E4781},
    {"plasma", "landau", 0x1BED8EEB8841C38F},
    {"plasma", "particles", 0x01BEEFA18A33140F},
    {"euler", "nx=12 ny=7 steps=1000 variant=blast", 0x7102599077501020},
    {"plasma", "nx=8 ny=6 per_cell=4 steps=1000", 0x435D3B6631D75DD0},
    {"cbsfil", "width=2101 height=197", 0x03E3A08E7A73C8F6},
    {"cbsfil", "width=1000 height=300", 0xA82CA4BDB863FB96},
};

#endif
