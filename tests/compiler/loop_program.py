"""The files of a program that runs loop kernels through loop_harness.c."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from loop_kernel import Launch, LoopKernel, Placement, Planner, View

TYPES = """\
#include <stdlib.h>

typedef struct pixel { uint8_t r, g, b; } pixel;
typedef struct point { float x, y, z; } point;

"""


def braces(items: Iterable[object]) -> str:
    return "{" + (", ".join(map(str, items)) or "0") + "}"


def plain_iteration(kernel: LoopKernel) -> str:
    """The body as a function, after declarations of its indices and parameters."""
    lines = [f"const pith_index {axis.index} = indices[{d}];" for d, axis in enumerate(kernel.axes)]
    lines += [f"const {number.type} {number.name} = numbers[{k}];" for k, number in enumerate(kernel.numbers)]
    fields: dict[str, str] = {}
    for k, view in enumerate(kernel.views):
        pointer = f"{'const ' * (view.mode == 'IN')}{view.element.name} *{view.name}"
        declared = {pointer: f"arrays[{k}].data", f"const plain_view *{view.name}_layout": f"&arrays[{k}]"}
        if view.grouped:
            fields |= declared
        else:
            lines += [f"{name} = {value};" for name, value in declared.items()]
    if fields:
        lines += [f"const struct {{ {'; '.join(fields)}; }} g = {braces(fields.values())};"]
    parameters = "const pith_index *indices, const int64_t *numbers, const plain_view *arrays"
    head = f"void {kernel.name}_plain({parameters})"
    return "\n".join([*kernel.helpers.values(), head, "{", *lines, *kernel.body, "}\n"])


def launcher(kernel: LoopKernel) -> str:
    arguments = ["queue", "policy", *(f"numbers[{k}]" for k in range(len(kernel.numbers)))]
    arguments += [f"arrays[{k}]" for k, view in enumerate(kernel.views) if not view.grouped]
    if fields := [f"arrays[{k}]" for k, view in enumerate(kernel.views) if view.grouped]:
        arguments += [f"({kernel.name}_group_views){braces(fields)}"]
    parameters = "pith_queue *queue, pith_policy policy, const int64_t *numbers, void *const *arrays"
    call = f"{kernel.name}({', '.join(arguments)})"
    return f"static pith_status {kernel.name}_launch({parameters}) {{ return {call}; }}"


def layout(view: View, place: Placement) -> str:
    slices = zip(place.first, place.extent, place.step, strict=True)
    text = ", ".join(f"{first}:{first + extent * step}:{step}" for first, extent, step in slices)
    return (
        f"[{text}] of {'column-major ' * place.column_major}{place.whole}"
        if view.ranked
        else f"+{place.first[0]}"
    )


def describe(kernel: LoopKernel, launch: Launch) -> str:
    words = ["range " + " x ".join(f"[{begin}, {end})" for begin, end in launch.ranges)]
    words += [f"tiles {launch.tiles}"] * bool(launch.tiles) + [f"grain {launch.grain}"] * bool(launch.grain)
    words += [f"{name} = {value}" for name, value in launch.sizes.items()]
    for view, place in zip(kernel.views, launch.placements, strict=True):
        owner = kernel.views[place.owner]
        words += [f"{view.name} {f'in {owner.name} ' * (owner is not view)}{layout(view, place)}"] * (
            not view.identity
        )
    return "; ".join(words)


def placement_row(view: View, place: Placement, launch: Launch) -> str:
    whole = braces([len(place.whole), braces(place.whole)])
    slices = map(braces, (place.first, place.step, place.extent))
    return braces([place.owner, view.high.of(launch.sizes), int(place.column_major), whole, *slices])


def launch_row(kernel: LoopKernel, launch: Launch) -> str:
    begins, ends = zip(*[*launch.ranges, *[(0, 1)] * 3][:4], strict=True)
    numbers = "(const int64_t[])" + braces(launch.sizes[number.name] for number in kernel.numbers)
    places = (placement_row(*pair, launch) for pair in zip(kernel.views, launch.placements, strict=True))
    policy = [braces(begins), braces(ends), braces(launch.tiles), launch.grain, int(bool(launch.tiles))]
    text = f'"{describe(kernel, launch)}"'
    return braces([text, *policy, int(launch.large), numbers, "(const loop_placement[])" + braces(places)])


def array_row(view: View) -> str:
    of = view.element
    identity = f"&({of.name}){{{view.identity}}}" if view.identity else "NULL"
    names = [f'"{view.name}"', f"PITH_TYPE({of.name})", f'"{of.codes}"']
    return braces([*names, view.fill, view.low, identity, int(view.order_matters)])


def driver(kernels: Sequence[LoopKernel]) -> str:
    lines, calls = ['#include "kernels.h"', '#include "loop_harness.h"'], []
    for kernel in kernels:
        name, rows = kernel.name, [launch_row(kernel, launch) for launch in Planner(kernel).launches()]
        lines += [f"plain_iteration {name}_plain;", launcher(kernel)]
        lines += [f"static const loop_launch {name}_launches[] = {{", ",\n".join(rows), "};"]
        counts = [kernel.seed, len(kernel.axes), len(kernel.views), len(rows)]
        arrays = "(loop_array[])" + braces(map(array_row, kernel.views))
        fields = braces([*counts, arrays, f"{name}_launches", f"{name}_launch", f"{name}_plain"])
        calls += [f"compare_kernel(&(loop_kernel){fields});"]
    main = ["int main(int argc, char **argv) {", "open_devices(argv[1]);", *calls, "close_devices();", "}\n"]
    return "\n".join(lines + main)


def files(kernels: Sequence[LoopKernel]) -> dict[str, str]:
    return {
        "kernels.h": "#include <pith/kernel.h>\n" + TYPES + "\n".join(kernel.text for kernel in kernels),
        "plain.c": '#include "loop_plain.h"\n' + TYPES + "\n".join(map(plain_iteration, kernels)),
        "main.c": driver(kernels),
    }
