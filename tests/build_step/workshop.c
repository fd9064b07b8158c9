#include "workshop.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void open_workshop(void)
{
    char root[PATH_MAX], command[2 * PATH_MAX];
    const char *compiler = getenv("PITH_TEST_CC");
    if (!getcwd(root, sizeof root))
        exit(EXIT_FAILURE);
    snprintf(command, sizeof command, "%s -I%s/include", compiler ? compiler : "cc", root);
    setenv("ROOT", root, 1);
    setenv("COMPILE", command, 1);
}

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0 && fclose(file) == 0);
}

void write_kernel(const char *declarations, const char *signature, const char *body)
{
    char text[2048];
    snprintf(text, sizeof text, "#include <pith/kernel.h>\n%s\n%s\n{ %s }\n", declarations,
             signature ? signature : "PITH_FOR(k, i, (INOUT, float, x))", body);
    write_text("kernels.h", text);
}

void link_program(const char *flags)
{
    shell(0,
          "pith-kernels kernels.h -o kernels.o --debug -- $COMPILE %s && build=$(dirname \"$(command -v "
          "pith-kernels)\") && "
          "$COMPILE %s main.c kernels.o -o program \"$build/libpith.a\" -fopenmp -lm",
          flags, flags);
}

void build_program(const char *flags)
{
    write_text(
        "main.c",
        "#include \"kernels.h\"\n"
        "int main(void) {\n"
        "    pith_device *device; pith_device_usage usage; int64_t result;\n"
        "    if (pith_device_open(NULL, &device) || answer(pith_device_queue(device), pith_range(0, 10), "
        "&result) ||\n"
        "        pith_device_get_usage(device, &usage))\n"
        "        fputs(pith_error_message(), stdout);\n"
        "    else\n"
        "        printf(\"%ld compiled %ld loaded %ld\\n\", result, usage.compilations, usage.cache_loads);\n"
        "    pith_device_close(device);\n"
        "}\n");
    link_program(flags);
}
