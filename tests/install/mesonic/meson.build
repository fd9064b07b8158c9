project('app', 'c')

pith = dependency('pith')
pith_kernels = find_program(pith.get_variable('kernels').replace('\\ ', ' ')) # pkg-config escapes spaces
kernels = custom_target(input: 'kernels.h', output: 'kernels.o', depfile: 'kernels.d',
    command: [pith_kernels, '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@',
              '--', meson.get_compiler('c').cmd_array(), '-fPIC'])
executable('app', 'main.c', kernels, dependencies: pith)
