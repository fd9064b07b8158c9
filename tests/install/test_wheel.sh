# pip installs Pith from a git URL into a new environment. The sources are then deleted.
. "$SOURCE/tests/install/user.sh"
need git python3
python3 -m venv environment || exit 77
copy_origin
# For the baseline alone and unoptimised, because everything is built again here.
apart environment/bin/pip install --quiet --no-compile "git+file://${work// /%20}/origin" \
    --config-settings=cmake.build-type=Debug --config-settings=cmake.define.CMAKE_C_FLAGS_DEBUG=-O0
cp origin/examples/python/first_steps.py .
rm -rf origin

export PITH_DEVICE=openmp
grep converged <<<"$(apart environment/bin/python first_steps.py)"
[ "$(environment/bin/pith-kernels --version)" = "pith-kernels $VERSION" ]
apart environment/bin/pith run stream --size small --json run.json
apart environment/bin/pith report run.json -o report
[ -s report/slides.pdf ]
