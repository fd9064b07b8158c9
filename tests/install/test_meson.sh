# A Meson project, against the unpacked and moved packages.
. "$SOURCE/tests/install/user.sh"
need meson ninja
unpack
copy_project mesonic
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name pith.pc)")
export PKG_CONFIG_PATH
apart meson setup mesonic/build mesonic
apart ninja -C mesonic/build
check_program mesonic/build/app
